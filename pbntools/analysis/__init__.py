"""Records and exact odds to result frames."""
