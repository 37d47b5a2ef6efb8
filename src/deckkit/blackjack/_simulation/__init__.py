"""The simulator: many shoes played side by side, from tables built of the rulings.

The files build on each other in this order:

- ``encoding`` turns cards, opening deals and gains into small integers.
- ``state_graph`` follows the rules and a strategy to every state of a hand, and
  ``transition_tables`` numbers those, so that playing a hand is nothing but indexing.
- ``shoe_batch`` deals thousands of shoes, ``round_batch`` plays one round in each of them, and
  ``whole_shoes`` repeats that up to the cut card. ``shoe_kernels`` and ``round_kernels`` are their
  Numba twins, which give the same results.
  ``tactics`` is what the player does between rounds.
- ``tally`` adds the rounds up, and ``job`` does all that for one block of rounds.
- ``result`` shares the blocks out and presents the sums, with ``ramp_search`` and ``ruin``.
  ``simulate`` and ``trip`` are the public calls.

``table_rounds`` plays at a real table what cannot be tabulated: a bot that is not a chart, or a
game that tells more kinds of card apart than the tables have room for.
"""
