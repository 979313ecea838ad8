"""A module for each command, named after it, with the function that does the work."""
