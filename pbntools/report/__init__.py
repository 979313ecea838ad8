"""Draws answers for the terminal, Markdown and HTML. Nothing is calculated here."""
