"""The records frame, and the errors, notes and small tools that every layer uses."""
