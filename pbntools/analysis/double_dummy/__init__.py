"""Tricks and par from the solver: `solve`."""
