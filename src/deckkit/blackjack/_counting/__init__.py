"""Counting cards: systems and their quality, index plays, and working indices out."""
