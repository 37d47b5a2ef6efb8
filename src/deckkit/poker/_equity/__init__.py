"""Equity, outs and draws: how hands and ranges fare over the cards still to come.

``equity`` turns its arguments into a ``Question`` (``players``, ``question``) and picks one of
three ways to answer it:

- ``exact_preflop`` counts the boards by their ranks, when none of the board is known.
- ``exact_enumerated`` lists every board.
- ``sampling`` deals at random, with ``range_dealer`` and ``live_evaluator``, or their ``kernels``.

Listing match-ups and boards takes most of the time of a small question, so plain hold'em after the
flop has two short cuts, which give the same figures but no categories:

- ``run_out_counts`` plays known hands, in plain Python that the compiled build compiles.
- ``exact_heads_up`` plays two players of whom one or both have a range, with ``holdem_strengths``.

These words have one meaning throughout:

live cards
    Those that are not known to be in a hand, on the board or dead.
place
    A card's index among the live cards. A set of places is a 64-bit word with a bit for each, so
    two sets share a card exactly when their ``&`` is not zero.
holding
    One hand that a player may have. A known hand is a player's only holding.
match-up
    One holding for each player, with no card twice.
run-out
    The cards that complete the board.
picks
    Indices into the players' holdings, which is how match-ups are stored.
figures
    A player's equity, wins and ties and, with *detail*, their categories (``pot_shares``).
"""
