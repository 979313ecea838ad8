"""`python -m pbntools`, for machines where the `pbntools` command is not on the path."""

from pbntools.cli.main import main

if __name__ == "__main__":
    main()
