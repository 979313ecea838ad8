"""What one player knows of a deal, from options or from a record, checked once."""
