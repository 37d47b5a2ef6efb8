"""Exact analysis: the value of each action and of the whole game, without sampling.

The files build on each other in this order:

- ``hand_tree`` lists every hand, and the hand that each further card turns it into.
- ``dealer_odds`` gives the chances of the dealer's final totals, for the shoe that a hand leaves.
- ``solver`` turns those into the values of standing, hitting and doubling, and with the weights
  from ``splits`` into the value of splitting.
- ``analysis``, ``basic_strategy`` and ``advice`` answer a user's questions from a solver, once
  ``run_out_risk`` has shown that the shoe is deep enough.

A *shoe* here is an array of ten counts, so ``shoe[value - 1]`` is how many cards have that value.
"""
