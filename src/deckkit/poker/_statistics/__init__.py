"""Tables made from hand histories.

``replayed`` plays each history and names its players and positions. ``setting`` says where and for
what it was played, ``habits`` what each player did, and ``all_in_luck`` what they could expect from
an all-in. The other three modules are the public tables.
"""
