"""Tables made from hand histories.

``replayed`` plays a history and says who sat where, ``habits`` what they did with their chances,
and ``all_in_luck`` what they could expect from an all-in. ``reading`` takes the hands through once,
in blocks, with their ``filters``. ``tables`` and ``player_stats`` are the public tables.
"""
