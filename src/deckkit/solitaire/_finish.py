"""Playing out a round whose win is certain."""

from __future__ import annotations

from deckkit.solitaire._events import Event, Finishing
from deckkit.solitaire._layout import Layout


def certain_finish(layout: Layout) -> tuple[Layout, list[Event]] | None:
    """Return the won layout and the way to it, if draws and moves to the foundations alone win.

    A tableau that is all face up is not enough. Drawing three can bury a card that is needed, and
    a limit on passes can run out. So the finish is tried, and is kept only if it wins.
    """
    if not layout.is_tableau_face_up or layout.is_won or _depends_on_unseen_cards(layout):
        return None
    events: list[Event] = [Finishing()]
    while not layout.is_won:
        if moves := layout.moves_to_foundations():
            lowest = min(moves, key=lambda move: move.card.rank.pips)
            layout, happened = layout.after_move(lowest)
        elif layout.may_draw_one_of(layout.wanted_on_foundations()):
            layout, happened = layout.after_draw()
        else:
            return None
        events += happened
    return layout, events


def _depends_on_unseen_cards(layout: Layout) -> bool:
    """Return whether a finish, or the lack of one, would tell the player about the stock."""
    every_card_comes_up = layout.rules.draw == 1 and layout.rules.passes is None
    return not (layout.is_stock_known or every_card_comes_up)
