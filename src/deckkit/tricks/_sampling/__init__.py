"""Sampling a trick game from a view, for any game and without its help.

A *slot* is a place in the shuffled pack, and a *deal* is the card in each slot. ``search`` plays
the hand again from a random deal, and swaps cards until all that the seat has seen comes true.
That gives a ``Plan``: the slots whose cards are fixed, and the cards that the others cannot hold.
``filling`` then deals the free cards uniformly, and ``sample`` plays that deal up to the view.
"""
