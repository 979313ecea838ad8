"""BBO's LIN: `embedded` finds it, `pairs` and `boards` cut it, and `tags` makes its records."""
