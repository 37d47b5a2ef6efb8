"""Equity for many spots at once, a spot a row.

``equity_batch`` reads and checks its arguments (``reading``, ``checking``), and splits the rows by
the size of their board. For each size, ``planning`` picks the quickest *method* that applies:

- ``listed`` ranks known hands on every way to complete the board.
- ``counted`` counts those ways by their ranks, with ``draws`` and ``pair_tables``.
- ``against_random`` does the same for a random opponent's two cards as well.
- ``against_ranges`` plays each match-up of the ranges as known hands.
- ``one_by_one`` asks ``equity``, for whatever is left.
- ``sampled`` deals at random.

The words of ``_equity`` keep their meanings, and these are added (``spots``):

spot
    The known hands and the board of one row.
setting
    What all the rows share: the game, the dead cards, and the players who have ranges.
run-out
    One way to complete a board.

Inside the package the players with known hands come first, and those with ranges after them.
"""
