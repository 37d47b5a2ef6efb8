"""The blackjack commands."""
