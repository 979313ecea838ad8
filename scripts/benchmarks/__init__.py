"""The parts of `scripts/benchmark.py`, each with a `run(setup)` that yields `Figure`s.

`harness` and `inputs` serve them all. `beside` runs the `jobs` on two commits.
"""
