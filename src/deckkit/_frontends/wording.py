"""What the terminal and the browser both call a blackjack action, stake and total."""

from deckkit._frontends.chips import chips_text
from deckkit.blackjack import Action, Seat, View

_AFTER_A_DOUBLE = {Action.DOUBLE: "redouble", Action.SURRENDER: "rescue"}


def action_name(view: View, action: Action) -> str:
    """Name a legal action as the table would: "free split", "redouble" or "rescue"."""
    if action in view.free_actions:
        return f"free {action}"
    seat = view.seats[view.seat or 0]
    if seat and seat.doubles[view.hand_index]:
        return _AFTER_A_DOUBLE.get(action, action.value)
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
