"""The parts of `scripts/benchmark.py`. Each module's `run(folder)` yields `Figure`s."""
