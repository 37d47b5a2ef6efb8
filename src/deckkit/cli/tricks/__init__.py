"""The trick games in the terminal: one front end for Hearts, Euchre, Spades and a user's own."""
