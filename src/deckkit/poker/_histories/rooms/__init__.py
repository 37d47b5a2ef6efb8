"""The sites' own formats.

``layouts`` has a table of line patterns for each layout, from which ``text_files`` makes a
``SiteHand``; ``ohh`` makes one from JSON. ``tally`` adds up its money and makes its ``Record``,
with ``forced_bets`` and ``site_play``. The referee then replays that, as it does any other.
"""
