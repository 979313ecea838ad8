"""The dealer and the bidding model."""
