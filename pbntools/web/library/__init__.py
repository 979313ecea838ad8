"""What the explorer keeps for its user: files, reviews, convention cards and practice."""
