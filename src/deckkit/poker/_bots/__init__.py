"""The computer poker player.

``opponent`` picks one of three ways to decide:

- ``short_stacks`` plays push-or-fold.
- ``solved_rounds`` solves each round of heads-up hold'em and draw. ``round_games`` lays out its
  betting, and ``hand_models`` says how the hands compare.
- ``rules_of_thumb`` covers every other game and any number of players, from ``beliefs`` about
  their hands and the habits that they are taken to have.
"""
