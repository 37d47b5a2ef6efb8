"""The simulator: many shoes played side by side, from tables built of the rulings.

The files build on each other in this order:

- ``encoding`` turns cards, opening deals and gains into small integers.
- ``transition_tables`` turns the rules and a strategy into lookup tables, so that playing a hand is
  nothing but indexing.
- ``shoe_batch`` deals thousands of shoes, ``round_batch`` plays one round in each of them, and
  ``whole_shoes`` repeats that up to the cut card. ``shoe_kernels`` and ``round_kernels`` are their
  Numba twins, which give the same results.
- ``tally`` adds the rounds up, and ``result`` presents the sums.
- ``job`` does all that for one block of rounds, and ``simulate`` shares the blocks out.

A bot that is not a chart cannot be tabulated, so ``through_a_table`` plays it at a real table.
"""
