"""Thousands of hands at once, in arrays, for ``envs.vector_env``.

``betting`` is the twin of the table's own betting, ``pots`` pays the showdowns, and ``games`` deals
and observes. The tests hold them to the table step for step.
"""
