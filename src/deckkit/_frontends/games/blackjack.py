"""The words for blackjack's actions, stakes, totals, offers and events."""

from collections.abc import Mapping

from deckkit._frontends.chips import chips_text
from deckkit._frontends.wording import Line
from deckkit.blackjack import (
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    Acted,
    Action,
    DealerPeeked,
    Phase,
    Seat,
    Shuffled,
    View,
)

AFTER_A_DOUBLE = {Action.DOUBLE: "redouble", Action.SURRENDER: "rescue"}
_VERBS = {
    Action.HIT: "hits",
    Action.STAND: "stands",
    Action.DOUBLE: "doubles",
    Action.SPLIT: "splits",
    Action.SURRENDER: "surrenders",
    Action.INSURE: "takes insurance",
    Action.DECLINE: "declines",
}


def action_name(view: View, action: Action) -> str:
    """Name a legal action as the table would: "free split", "redouble" or "rescue"."""
    if action in view.free_actions:
        return f"free {action}"
    seat = view.seats[view.seat or 0]
    if seat and seat.doubles[view.hand_index]:
        return AFTER_A_DOUBLE.get(action, action.value)
    return action.value


def stake_text(seat: Seat, index: int) -> str:
    """Write what is on a hand, such as ``10`` or ``10 + 10 free``."""
    own, free = seat.bets[index], seat.free_bets[index]
    if not free:
        return chips_text(own)
    return f"{chips_text(own)} + {chips_text(free)} free" if own else f"{chips_text(free)} free"


def dealer_total(view: View) -> str:
    """Write the dealer's total, without calling a 22 that pushes a bust."""
    is_push = view.rules.push_22 and view.dealer.total == 22
    return "22, which pushes" if is_push else str(view.dealer)


def offer_text(view: View) -> str | None:
    """Say what the pending offer would cost the player to act, or ``None`` if there is none."""
    seat = None if view.turn is None else view.seats[view.turn]
    if seat is None or view.phase is Phase.PLAY:
        return None
    bet = seat.bets[0]
    if view.phase is Phase.EARLY_SURRENDER:
        return f"Surrendering now gives up the hand and half of your bet of {chips_text(bet)}."
    cost = bet * INSURANCE_STAKE
    return (
        f"Insurance costs {chips_text(cost)}, "
        f"and wins {chips_text(cost * INSURANCE_PAYS)} if the dealer has blackjack."
    )


def line_for(event: object, view: View, names: Mapping[int, str]) -> Line | None:
    """Word an event, if the cards on the table would not show it."""
    match event:
        case Shuffled(mid_round=True):
            text = "The shoe ran out: the discards come back."
        case Shuffled():
            text = "The dealer shuffles."
        case Acted(number, index, action):
            seat = view.seats[number] if action is Action.SURRENDER else None
            verb = "rescues the double" if seat and seat.doubles[index] else _VERBS[action]
            text = f"{names[number]} {verb}."
        case DealerPeeked(blackjack):
            text = f"The dealer peeks: {'blackjack!' if blackjack else 'no blackjack.'}"
        case _:
            return None
    return Line(text, "minor")
