"""A module for each part of the explorer: its fields, and the questions that they ask."""
