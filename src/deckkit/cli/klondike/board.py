"""Showing a game of Klondike: as a board that fits 80 by 24, or in words."""

from itertools import zip_longest

import attrs
from rich.text import Text

from deckkit import Card, Cards, Suit
from deckkit._support.checks import plural
from deckkit.cli.shared.terminal import Terminal
from deckkit.solitaire import Column, Drew, KlondikeView, Moved, TurnedOver, TurnedUp

_PITCH = 9
"""From the left of one column to the left of the next."""
_OTHER_LINES = 9
"""The screen's lines that are not the tableau's: those above it, two of news, and the prompt."""
_BACK = Text("[░░░]", "blue")
_EMPTY = Text("  -  ", "dim")


def show_board(terminal: Terminal, view: KlondikeView, moves: int) -> None:
    """Print the state of the round, the piles and an empty line."""
    terminal.say((_status(view, moves), "bold"))
    if terminal.text_suits:
        lines = _in_words(terminal, view)
    else:
        lines = _as_picture(view, most_rows=terminal.console.height - _OTHER_LINES)
    terminal.say(Text("\n").join(lines), "\n")


def _status(view: KlondikeView, moves: int) -> str:
    limit = "" if view.rules.passes is None else f" of {view.rules.passes}"
    return (
        f"Klondike, draw {view.rules.draw}: pass {view.pass_number}{limit}, {plural(moves, 'move')}"
    )


def _as_picture(view: KlondikeView, most_rows: int) -> list[Text]:
    # The waste is fanned over the second and third columns, with its top card on the right.
    fan = Text().join(map(_face, view.waste[-view.rules.draw :])) if view.waste else _EMPTY
    foundations = [
        _face(cards[-1]) if cards else Text(f" -{suit.symbol}- ", "dim")
        for suit, cards in zip(Suit, view.foundations, strict=True)
    ]
    labels = [f"stock {view.stock_size}", f"waste {len(view.waste)}", "", "foundations"]
    numbers = [Text(f"  {number}", "bold") for number in range(1, len(view.tableau) + 1)]

    tallest = max(column.face_down + len(column.face_up) for column in view.tableau)
    columns = [_column(column, is_squeezed=tallest > most_rows) for column in view.tableau]
    return [
        _row([Text(label, "dim") for label in labels]),
        _row([_BACK if view.stock_size else _EMPTY, fan, Text(), *foundations]),
        Text(),
        _row(numbers),
        *(_row(list(cells)) for cells in zip_longest(*columns, fillvalue=Text())),
    ]


def _column(column: Column, *, is_squeezed: bool) -> list[Text]:
    """Return a column's cells. Squeezed, its face-down cards share one, which counts them."""
    backs = [_BACK] * column.face_down
    if is_squeezed and backs:
        backs = [Text(f"[░{column.face_down}░]", "blue")]
    return [*backs, *map(_face, column.face_up)] or [_EMPTY]


def _face(card: Card) -> Text:
    """Draw a card. Its brackets tell red from black where there is no colour."""
    if card.color == "red":
        return Text(f"({card.symbol:>3})", "red3 on bright_white")
    return Text(f"[{card.symbol:>3}]", "grey0 on bright_white")


def _row(cells: list[Text]) -> Text:
    """Put each cell above or in its column. A wide cell runs on into an empty neighbour."""
    row = Text()
    for column, cell in enumerate(cells):
        if cell:
            row.pad_right(column * _PITCH - len(row))
            row.append_text(cell)
    return row


def _in_words(terminal: Terminal, view: KlondikeView) -> list[Text]:
    """Describe each pile on a line, as a screen reader needs."""
    waste = terminal.cards(view.waste[-1:]) + " on top" if view.waste else "empty"
    tops = [cards[-1] for cards in view.foundations if cards]
    lines = [
        Text(f"Stock: {plural(view.stock_size, 'card')}"),
        Text.assemble("Waste: ", waste),
        Text.assemble("Foundations: ", terminal.cards(tops) if tops else "empty"),
    ]
    for number, column in enumerate(view.tableau, 1):
        hidden = f"{column.face_down} face down, " if column.face_down else ""
        cards = terminal.cards(column.face_up) if column.face_up else "empty"
        lines.append(Text.assemble(f"Column {number}: {hidden}", cards))
    return lines


def view_after(view: KlondikeView, event: object) -> KlondikeView:
    """Return the board that an event leaves, since a finish is one step and has no views."""
    match event:
        case Drew(cards):
            return attrs.evolve(
                view,
                waste=view.waste + cards,
                stock_size=view.stock_size - len(cards),
                known_stock=view.known_stock[len(cards) :],
            )
        case TurnedOver(pass_number):
            return attrs.evolve(
                view,
                waste=Cards(),
                stock_size=len(view.waste),
                known_stock=view.waste,
                pass_number=pass_number,
            )
        case TurnedUp(card, column):
            tableau = list(view.tableau)
            tableau[column] = Column(tableau[column].face_down - 1, Cards(card))
            return attrs.evolve(view, tableau=tuple(tableau))
        case Moved():
            return _after_move(view, event)
    return view


def _after_move(view: KlondikeView, move: Moved) -> KlondikeView:
    tableau, foundations, waste = list(view.tableau), list(view.foundations), view.waste
    suit = move.cards[0].suit
    if move.source == "waste":
        waste -= move.cards
    elif move.source == "foundation":
        foundations[suit] -= move.cards
    else:
        column = tableau[move.source]
        tableau[move.source] = Column(column.face_down, column.face_up - move.cards)
    if isinstance(move.target, int):
        column = tableau[move.target]
        tableau[move.target] = Column(column.face_down, column.face_up + move.cards)
    else:
        foundations[suit] += move.cards
    return attrs.evolve(view, tableau=tuple(tableau), foundations=tuple(foundations), waste=waste)
