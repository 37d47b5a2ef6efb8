"""Plumbing that the whole library shares. Nothing here knows what a card is."""
