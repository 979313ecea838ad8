"""Randomness comes from a seed, and from nowhere else."""

import numpy as np

from pbntools.core.arguments import whole_number


def generator(seed: int | None) -> np.random.Generator:
    """Return the random generator for a seed, or an unrepeatable one for None."""
    return np.random.default_rng(
        None if seed is None else whole_number(seed, "The seed", most=None)
    )


def seed_or_new(seed: int | None) -> int:
    """Return the seed given, or a fresh one that can be told to the user."""
    return (
        int(generator(None).integers(10**15))
        if seed is None
        else whole_number(seed, "The seed", most=None)
    )
