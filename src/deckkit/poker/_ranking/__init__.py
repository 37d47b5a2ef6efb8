"""Ranking hands: which of two is the better, one at a time or by the million.

A hand's *strength* is its position in the list of all distinct five-card hands, weakest first.
Each module builds on those before it:

- ``hand_order``: that list, which is the only statement of what beats what.
- ``badugi``: the one ranking whose hands are not five cards, and that has its own list.
- ``rankings``: the public choices, each an order with a pack and any wild cards.
- ``card_sums``: two numbers for each card, which are added up to describe a hand.
- ``lookup_tables``, ``search``: from those sums to the strength of the best five cards.
- ``evaluator``, ``kernels``: doing that for arrays, with NumPy or with Numba.
- ``high_lookup``: doing it for one high hand, in plain Python.
- ``hand``, ``deals``, ``evaluate_one``, ``evaluate_batch``, ``labels``: the public calls.
- ``canonical``: one spelling for deals that differ only by suit.
- ``high_low``: who wins a pot, given everyone's strengths.
"""
