"""The command line. It holds no logic, and imports nothing heavy outside a command's body."""
