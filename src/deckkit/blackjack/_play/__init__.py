"""The table: rounds as they are played, what each seat sees, and the players' records."""
