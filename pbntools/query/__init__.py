"""The languages that choose records and deals: auction patterns, conditions and filters."""
