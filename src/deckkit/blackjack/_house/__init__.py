"""House rules, and what each one means. Everything else in blackjack asks here."""
