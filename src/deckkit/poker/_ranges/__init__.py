"""Ranges: sets of two-card hands with weights, and the notation for them.

A *combination* (or combo) is two particular cards, and a *kind* is a name such as ``AKs`` for
several of them (``starting_hands``). A ``Range`` is one weight for each of the 1,326 combinations.

Text is read by ``notation``, which cuts it into *pieces* and finds their weights. ``pieces`` says
which combinations a piece names. ``display`` goes the other way, and draws charts.
``breakdown`` says what hands have made on a board.
"""
