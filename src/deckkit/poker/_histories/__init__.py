"""Hand histories: text becomes a ``Record``, and that is replayed.

``folders`` finds the files. ``phh_text`` and ``phh_fields`` read PHH, and ``rooms`` the sites' own
formats. ``replay`` has the ``referee`` play a record through the engine.
"""
