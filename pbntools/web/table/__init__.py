"""The card table, which every page about a board shares."""
