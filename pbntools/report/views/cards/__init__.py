"""The play as a table: its rows, its groups, and the account of whole boards under both."""
