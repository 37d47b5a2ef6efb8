"""The computer player, and what it believes its opponents hold."""
