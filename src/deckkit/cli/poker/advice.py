"""What the computer player would do, in words."""

from deckkit import poker

_REASONS = {
    "value": "your hand is ahead of the hands that they may hold, so make them pay",
    "bluff": "your hand is behind, but your strong hands bet too, and they may fold",
    "call": "the price is low enough, and folding such hands would invite bluffs",
    "check": "a bet would gain little, and your checks need hands of every kind",
    "fold": "the price is too high for this hand",
    "draw": "that gives the best chance against the hands that they may hold",
}


def advice(view: poker.View) -> str:
    decision = poker.Opponent(rng=0).decide(view)
    legal, action = view.legal_actions, decision.action
    words, reason = str(action), _REASONS[decision.reason]
    if isinstance(action, poker.Call):
        words = f"call {legal.to_call}" if legal.to_call else "check"
        reason = "the bring-in must be paid" if legal.is_forced else reason
    elif isinstance(action, poker.RaiseTo) and not legal.to_call:
        words = f"bet {action.amount}"
    figures = f"Your equity is about {decision.equity:.0%}"
    if legal.can_fold:
        figures += f", and a call is {legal.to_call / (view.pot + legal.to_call):.0%} of the pot"
    return f"Advice: {words}, because {reason}. {figures}."
