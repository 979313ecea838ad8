"""Options and exit codes. No logic, and no heavy import outside a command's body."""
