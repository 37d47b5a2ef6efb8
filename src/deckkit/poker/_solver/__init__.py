"""Solving heads-up poker by discounted counterfactual regret minimisation (CFR).

CFR plays a game against itself. At each decision, every hand keeps a *regret* for each action: how
much better it would have done, so far, by always taking it. It then takes actions in proportion to
their positive regrets, and the average of those strategies approaches an equilibrium.

``solve`` is hold'em from the flop on, with every combination kept apart:

- ``betting_tree`` lays out the betting of each street, which does not depend on the cards.
- ``boards`` lists the cards to come, merged by suit, and ``showdowns`` pays the hands on them.
- ``walk`` does one pass over all of that, with ``steps`` or their ``kernels`` for the arithmetic.
- ``lines`` finds a decision and locks a strategy there, and ``solution`` reads the result out.

``small_game`` is for one round of betting between a few classes of hands, where NumPy's cost per
call matters more than the work.

A hand's *reach* at a position is its weight in its range, times the chance that it plays so as to
get there. Its *value* there is what it wins against each hand of the other player, weighted by that
hand's reach. Half of the first pot counts as each player's own, so the two values add up to zero.
"""
