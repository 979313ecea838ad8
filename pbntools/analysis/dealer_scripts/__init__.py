"""Scripts written for `dealer`, and lesson sets."""
