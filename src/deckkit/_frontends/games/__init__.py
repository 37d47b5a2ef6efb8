"""What the terminal and the browser both say of each kind of game."""
