"""A request for deals in, and deals out."""
