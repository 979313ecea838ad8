"""Reviews, which belong to the server and go on whatever page the user is looking at."""
