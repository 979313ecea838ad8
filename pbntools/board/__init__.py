"""One board, and the position in which one of its players sees it."""
