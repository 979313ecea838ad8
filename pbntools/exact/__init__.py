"""Combinatorics in integers."""
