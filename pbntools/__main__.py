"""The start of the `pbntools` command, and of `python -m pbntools`."""


def main() -> None:
    # Loading the rest takes long enough for a Ctrl-C to land in it.
    try:
        from pbntools.cli.signals import STOP

        STOP.listen()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    from pbntools.cli import main as command_line

    command_line.main()


if __name__ == "__main__":
    main()
