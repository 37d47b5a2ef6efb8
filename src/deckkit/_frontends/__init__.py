"""What the terminal and the browser share. It uses only the games' public names."""
