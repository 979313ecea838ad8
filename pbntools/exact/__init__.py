"""Exact odds, which are found by counting deals and never by sampling them."""
