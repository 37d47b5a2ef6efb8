"""Ranking hands: which of two is the better, one at a time or by the million."""
