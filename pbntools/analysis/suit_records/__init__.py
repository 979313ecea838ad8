"""One suit combination in real play: how it lay, how declarers played it, and how they fared."""
