"""Result frames to the terminal, Markdown, HTML and plots. No arithmetic."""
