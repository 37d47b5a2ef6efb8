"""What a page is told. Cards come only from a spectator's view, so no secret can be in it."""

from fractions import Fraction
from functools import lru_cache

import attrs

from deckkit import blackjack as bj
from deckkit._frontends import wording
from deckkit._frontends.chips import chips_text, nearest_bet
from deckkit.web.room import Player, Room

Json = dict[str, object]

_FIRST_BET = Fraction(10)


def public_state(room: Room, now: float) -> Json:
    """Return the part of a state message that is the same for everyone."""
    view = room.table.view(None)
    actor = room.actor
    seats = view.seats
    stats = room.table.stats
    # Those who are waiting for the round to end come after those who have a seat.
    in_order = sorted(
        room.players, key=lambda player: len(seats) if player.seat is None else player.seat
    )
    players = []
    for player in in_order:
        if player.seat is None:
            players.append(_player(room, player, view, None, bj.Stats()))
        else:
            players.append(_player(room, player, view, seats[player.seat], stats[player.name]))
    seconds = None
    if room.deadline is not None and not (actor and actor.bot):
        seconds = max(0.0, room.deadline - now)
    return {
        "type": "state",
        **_rule_texts(view.rules),
        "edge": room.edge,
        "round": room.round,
        "step": room.step,
        "phase": view.phase,
        "turn": actor.name if actor else None,
        "seconds": seconds,
        "turn_seconds": room.limits.turn_seconds,
        "shuffled": any(isinstance(event, bj.Shuffled) for event in view.events),
        "dealer": _hand(view.dealer) | {"total": wording.dealer_total(view)},
        "free_seats": room.places.count(None),
        "players": players,
    }


def own_state(room: Room, player: Player | None) -> Json | None:
    """Return the part that is for one player; ``None`` for someone who only watches."""
    if player is None:
        return None
    view = room.table.view(player.seat) if player is room.actor else None
    legal = view.legal_actions if view else ()
    return {
        "name": player.name,
        "legal": legal,
        "action_names": {action: wording.action_name(view, action) for action in legal if view},
        "offer": wording.offer_text(view) if view else None,
        "notice": player.notice,
        "ready": player.is_ready,
        "broke": room.is_broke(player),
        "first_bet": chips_text(nearest_bet(room.table.rules, _FIRST_BET, room.chips(player))),
    }


@lru_cache(maxsize=256)  # Every message repeats them.
def _rule_texts(rules: bj.Rules) -> Json:
    return {"rules": str(rules), "rules_in_words": rules.describe()}


def _hand(hand: bj.Hand) -> Json:
    return {
        "cards": [{"code": str(card), "name": card.name} for card in hand.cards],
        "total": str(hand),
    }


def _insurance(seat: bj.Seat) -> Json | None:
    if not seat.insurance:
        return None
    net = chips_text(seat.results[0].insurance, signed=True) if seat.results else None
    return {"stake": chips_text(seat.insurance), "net": net}


def _hands(player: Player, view: bj.View, seat: bj.Seat) -> list[Json]:
    """Describe a player's hands, with their results once the round is over."""
    hands = []
    for index, hand in enumerate(seat.hands):
        described = _hand(hand) | {
            "stake": wording.stake_text(seat, index),
            "active": (player.seat, index) == (view.turn, view.hand_index),
            "outcome": None,
            "bonus": None,
            "net": None,
            "net_without_insurance": None,
        }
        if seat.results:
            result = seat.results[index]
            described |= {
                "outcome": result.outcome,
                "bonus": result.bonus and str(result.bonus),
                "net": chips_text(result.net, signed=True),
                "net_without_insurance": chips_text(result.net - result.insurance, signed=True),
            }
        hands.append(described)
    return hands


def _player(
    room: Room, player: Player, view: bj.View, seat: bj.Seat | None, stats: bj.Stats
) -> Json:
    return {
        "name": player.name,
        "bot": player.bot is not None,
        "absent": player.absent_since is not None or player.is_leaving,
        "leaving": player.is_leaving,
        "chips": chips_text(room.chips(player)),
        "bet": chips_text(player.bet) if player.bet else None,
        "ready": player.is_ready,
        "insured": bool(seat and seat.insurance),
        "insurance": _insurance(seat) if seat else None,
        "hands": _hands(player, view, seat) if seat else [],
        "stats": attrs.asdict(stats) | {"net": chips_text(stats.net, signed=True)},
    }
