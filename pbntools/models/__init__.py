"""The bidding model: the chance of each call, given a hand and the auction so far."""
