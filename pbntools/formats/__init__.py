"""Sources (paths, archives, encodings) to records and back: a module for each format."""
