"""Exact analysis: the value of each action and of the whole game, without sampling.

The files build on each other in this order:

- ``hand_tree`` lists every hand, and the hand that each further card turns it into.
- ``dealer_odds`` gives the chances of the dealer's final totals, for the shoe that a hand leaves.
- ``hand_rulings`` tabulates what the rulings and a chart say about each hand of a tree.
- ``sweep`` turns those into the values of standing, hitting, doubling and rescuing, and ``solver``
  adds the value of splitting, with the weights from ``splits``.
- ``analysis``, ``basic_strategy`` and ``advice`` answer a user's questions from a solver, once
  ``run_out_risk`` has shown that the shoe is deep enough.
- ``chart_choices`` measures each choice that a count could reverse.

A *shoe* here is an array of ten counts, so ``shoe[value - 1]`` is how many cards have that value.
"""
