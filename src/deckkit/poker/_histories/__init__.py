"""Hand histories: text becomes the fields of PHH, and those are replayed.

``folders`` finds the files. ``phh_text`` reads PHH, and the ``site_`` modules a room's own text.
``phh_fields`` checks the fields, and ``replay`` has the ``referee`` play them through the engine.
"""
