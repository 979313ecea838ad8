"""The statistics and searches behind the commands, in a folder for each topic."""
