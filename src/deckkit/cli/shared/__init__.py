"""What the commands share: options, the screen, sessions and profiles."""
