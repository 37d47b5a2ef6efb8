"""Sums for tournaments: what chips are worth (``icm``), and short stacks (``push_fold``)."""
