"""Which card to play now: `advise`, and the player that finishes a board for `play`."""
