"""The game: seats, cards, calls, contracts, play, scoring and board numbers, on arrays."""
