"""Deals that are laid out by design, and ways to play that the tests share."""

from deckkit import Cards, Deck, solitaire


def pack_for(columns, stock):
    """Return the pack that deals these columns (bottom first) and this stock (next card first)."""
    columns = [Cards(column) for column in columns]
    return Cards([column[row] for row in range(7) for column in columns[row:]]) + stock


def dealt(pack=None, *, rng=None, **rules):
    deck = None if pack is None else Deck.stacked(pack)
    game = solitaire.Klondike(solitaire.KlondikeRules(**rules), rng=rng, deck=deck)
    game.deal()
    return game


def played(game, actions):
    for action in actions:
        game.play(action)
    return game


def by_rank(ranks):
    return [rank + suit for rank in ranks for suit in "cdhs"]


def up(cards):
    return [f"{card} to foundation" for card in Cards(cards)]


def at_random(actions, chooser):
    """Choose any action but giving up."""
    return chooser.choice([action for action in actions if action != solitaire.GiveUp()])


# The low cards are in the stock, so the tableau must be rearranged while it waits for them.
SCRIPTED_COLUMNS = [
    "7c",
    "Kc 8d",
    "Qc 7d 9s",
    "Kd Qd 8c Th",
    "Kh Jc Td 8h 7h",
    "Qh Jd Tc 9c 8s 7s",
    "Qs Jh Js Ts 9d 9h Ks",
]
SCRIPTED = pack_for(SCRIPTED_COLUMNS, by_rank("A23456"))
WINNING_SCRIPT = [
    *["7c to column 2", "Ks to column 1", "9s to column 4", "8d to column 4"],
    *[action for move in up(by_rank("A23456")) for action in ("draw", move)],
    *up("7c 7d 7h 7s 8d 8h 8s 9h 9d 9s Th 8c 9c Ts Td Tc Jc Jd Js Jh Qd"),
]
"""Its last move turns up the last card of the tableau."""

# The aces to the sevens go straight up, whatever the stock holds.
_LOW_COLUMNS = [
    "Ac",
    "Ah Ad",
    "2d 2c As",
    "3d 3c 2s 2h",
    "4h 4d 4c 3s 3h",
    "6c 5s 5h 5d 5c 4s",
    "7s 7h 7d 7c 6s 6h 6d",
]


def with_tableau_face_up(stock, **rules):
    """Return a game that has just turned up its last card, with the eights to kings unseen."""
    game = dealt(pack_for(_LOW_COLUMNS, stock), **rules)
    return played(game, up(by_rank("A234567")[:-1]))
