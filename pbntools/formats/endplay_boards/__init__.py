"""The `Board` objects of the endplay library. Only `exchange` can be imported without it."""
