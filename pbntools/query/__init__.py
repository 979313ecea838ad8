"""Auction patterns, conditions and filters, as polars expressions."""
