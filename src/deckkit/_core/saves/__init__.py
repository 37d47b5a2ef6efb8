"""Saved games, and plain data for other programs.

``_text`` is the outside of a save: its format number, its checksum and its limits. ``_to_json`` and
``_from_json`` turn values into JSON's types and back, and ``_kinds`` says which classes may appear.
Each deck and game decides for itself what to save, in its ``to_saved`` and ``from_saved``.
"""

from deckkit._core.saves._plain import to_plain
from deckkit._core.saves._text import dumps, loads

__all__ = ["dumps", "loads", "to_plain"]
