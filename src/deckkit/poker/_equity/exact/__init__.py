"""Exact equity. ``planning`` estimates the methods that apply, and picks the quickest.

- ``listed`` ranks the hands on every run-out. It suits any game.
- ``counted`` plays each pattern of ranks once, with ``patterns``. It suits hold'em and Omaha.
- ``against_random`` counts a random opponent's two cards by their patterns too, for a batch.

Preparing arrays takes most of the time of one small spot. So plain hold'em after the flop has
shortcuts, which give the same figures but no detail:

- ``known_hands`` plays known hands in plain Python, which the compiled build compiles.
- ``one_range`` adds one player with a range to those. Only the compiled build uses it.
- ``heads_up`` plays two players, of whom one or both have a range.
"""
