"""Boards that the user bids and plays against the model."""
