"""Tables made from hand histories.

``replayed`` plays each history and says who sat where and what was played for, and ``all_in_luck``
what each player could expect from an all-in. ``tables`` and ``player_stats`` are the public tables.
"""
