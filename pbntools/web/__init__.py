"""The browser's face: the same results as the commands, with no arithmetic of its own."""
