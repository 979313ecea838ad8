"""How to play one suit."""
