"""Where the cards that a player cannot see are."""
