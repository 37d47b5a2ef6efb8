"""Ranges: sets of two-card hands with weights, and the notation for them."""
