"""Telling the events of a trick game as sentences."""

from collections.abc import Collection

from deckkit import tricks
from deckkit._frontends.wording import Line, Wording, written
from deckkit._support.checks import listing


def bid_text(bid: int | None) -> str:
    return {None: "", 0: "nil"}.get(bid, str(bid))


def trick_text(trick: tricks.Trick, wording: Wording) -> str:
    """Write who played what."""
    return ", ".join(f"{wording.names[play.seat]} {play.card.unicode}" for play in trick.plays)


def line_for(
    event: object, wording: Wording, dealer: int, listeners: Collection[int]
) -> Line | None:
    """Word an event for those in some seats. A card is told only with its whole trick."""
    names = wording.names
    match event:
        case tricks.Played() | tricks.Scored():
            return None
        case tricks.TrickWon(seat, trick):
            return Line(f"{trick_text(trick, wording)}  {names[seat]} takes it.", "major")
        case tricks.Passing(steps):
            return Line(passing_text(steps, len(names)))
        case tricks.CardsPassed(seat, to, passed) if list(listeners) == [to]:
            return Line(f"{names[seat]} passed you {written(passed)}.")
        case tricks.CardsPassed(seat, to, passed):
            return Line(f"{names[seat]} passes {written(passed)} to {names[to]}.")
        case tricks.TurnedUp(card):
            return Line(f"{names[dealer]} deals and turns up {card.unicode}.")
        case tricks.Called(seat, tricks.Bid() as bid):
            return Line(f"{names[seat]} {'passes' if bid.suit is None else f'calls {bid}'}.")
        case tricks.Discarded(seat, card):
            return Line(f"{names[seat]} discards {card.unicode}.")
        case tricks.Drew(seat, drawn):
            who = "You draw" if seat in listeners else f"{names[seat]} draws"
            return Line(f"{who} {written(drawn)}.")
        case tricks.Dealt(seat):
            return Line(f"{names[seat]} deals.")
        case tricks.TricksBid(seat, count):
            return Line(f"{names[seat]} bids {bid_text(count)}.")
        case tricks.BagsPaid(team, points):
            side = [name for seat, name in names.items() if tricks.team(seat) == team]
            return Line(f"{listing(side, 'and')} lose {points} for their bags.", "major")
    return wording.event(event)


def passing_text(steps: int, seats: int) -> str:
    if steps % seats == 0:
        return "No passing this hand."
    directions = {seats - 1: "right", 1: "left", seats / 2: "across"}
    return f"Passing {directions.get(steps % seats, f'{steps} seats to the left')}."
