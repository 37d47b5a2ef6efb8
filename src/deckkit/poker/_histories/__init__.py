"""Hand histories: reading and writing them, and replaying them through the betting engine."""
