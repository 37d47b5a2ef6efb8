"""Equity, outs and draws: how hands and ranges fare over the cards still to come.

``equity`` takes one spot and ``equity_batch`` takes a spot a row, along the same road:

1. ``question`` reads and checks one spot. ``batch_rows`` splits a batch into columns, and then
   reads its first row as a question, and also any row that looks bad.
2. ``setting`` puts the question into arrays: a ``Setting`` and one or more ``Spots``.
3. ``exact`` counts every deal, or ``sampled`` deals at random.

These words have one meaning throughout:

spot
    The known hands and the board of one deal.
setting
    What spots share: the game, the dead cards, and the players who have ranges.
live cards
    The cards that may be dealt: the pack less the dead cards and, in a setting that is made for
    one spot, less that spot's cards.
place
    A card's index among the live cards. A set of places is a 64-bit word with a bit for each, so
    two sets share a card exactly when their ``&`` is not zero.
holding
    One hand that a player may have. A known hand is a player's only holding.
match-up
    One holding for each player, with no card twice.
picks
    Indices into the players' holdings, which is how match-ups are stored.
run-out
    The cards that complete the board.
figures
    A player's equity, wins and ties and, with *detail*, their categories (``pot_shares``).
"""
