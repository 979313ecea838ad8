"""The play as a table, with a row for each card: `cards`, and the boards behind its counts."""
