"""Convention cards: what the calls of an auction mean, by the agreement of its players."""
