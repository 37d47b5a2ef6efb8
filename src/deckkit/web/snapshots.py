"""What a page is told. Cards and events come only from its own seat's view."""

from typing import Any

from deckkit._core.picture import Area, Fact
from deckkit._frontends.chips import chips_text
from deckkit._frontends.hosts.host import LINES_SENT, ChipsHost, Control
from deckkit._frontends.wording import Wording, printable, with_cards_marked, written
from deckkit.web.players import Player
from deckkit.web.room import Room

Json = dict[str, Any]


def shared_state(room: Room) -> Json:
    """Return the part of a state message that is the same for everyone."""
    game, actor, deadline = room.game, room.actor, room.deadline
    is_for_person = game.turn is None or (actor is not None and not actor.bot)
    has_ended = game.turn is None and room.progress.round > 0
    results = room.host.results(game) if has_ended else None
    return {
        "type": "state",
        "round": room.progress.round,
        "step": room.progress.step,
        "turn": game.turn,
        "seconds": max(0, deadline - room.now) if deadline and is_for_person else None,
        "winners": list(getattr(game, "winners", ())),
        "is_between_matches": room.is_between_matches,
        "has_free_seat": room.seat_for_newcomer() is not None,
        "seats": [_seat(room, seat, results) for seat in range(len(room.seats))],
        "scores": _score_sheet(room),
    }


def own_state(room: Room, player: Player | None) -> Json:
    """Return the part that is for one player, or with ``None`` for those who only watch."""
    host, view, wording = room.host, room.view_of(player), room.wording
    picture = host.picture(view)
    dealt_in = {None, *(seat for seat, name in wording.names.items() if name)}
    lines = [line for line in host.lines(view, wording) if line] if room.progress.round else []
    state: Json = {
        "areas": [_area(area, wording) for area in picture.areas if area.seat in dealt_in],
        # A player's chips are the room's to say, since they may have bought more.
        "facts": [
            _fact(fact)
            for fact in picture.facts
            if fact.seat in dealt_in and not (isinstance(host, ChipsHost) and fact.name == "chips")
        ],
        "log": [
            (f"{line.text} {written(line.cards)}" if line.cards else line.text, line.tone)
            for line in lines[-LINES_SENT:]
        ],
        "you": None,
    }
    if player is not None:
        controls = host.controls(view, picture, wording) if player is room.actor else ()
        state["you"] = {
            "seat": room.seats.index(player),
            "choices": [_choice(control, wording) for control in controls],
            "prompt": host.prompt(view) if player is room.actor else "",
            "notice": player.notice,
            "can_undo": room.can_undo(player),
            "may_buy_in": room.may_buy_in(player),
            "is_broke": room.is_broke(player),
            "wager": player.wager,
            "usual_wager": _usual_wager(room, player),
        }
    return state


def _usual_wager(room: Room, player: Player) -> Json:
    if not isinstance(room.host, ChipsHost) or room.game.turn is not None:
        return {}
    return room.host.usual_wager(room.game.rules, player.chips, player.last_wager)


def _seat(room: Room, seat: int, results: Any) -> Json:
    player, dealt_to = room.seats[seat], room.progress.names_at_deal[seat]
    is_for_chips = isinstance(room.host, ChipsHost)
    state: Json = {"dealt_to": dealt_to, "result": None, "player": None}
    if results is not None and dealt_to:
        result = results[seat]
        text = chips_text(result) if is_for_chips else str(result)
        state["result"] = f"+{text}" if result > 0 else text
    if player is not None:
        state["player"] = {
            "name": player.name,
            "bot": player.bot,
            "is_away": player.away_since is not None,
            "can_be_replaced": room.can_be_replaced(player),
            "holds_cards": player.holds_cards,
            "is_ready": player.is_ready,
            "wager": player.wager,
            "chips": chips_text(player.chips) if is_for_chips else None,
        }
    return state


def _score_sheet(room: Room) -> list[list[str]]:
    """Return rows of text, under a row of headings."""
    columns, is_for_chips = room.host.scores(room.game), isinstance(room.host, ChipsHost)
    rows = [["Player", *["Chips", "Net"] * is_for_chips, *columns]]
    for seat, player in enumerate(room.seats):
        figures = [str(column[seat]) for column in columns.values()]
        if player and is_for_chips:
            money = [chips_text(player.chips), chips_text(player.net, signed=True)]
            rows.append(
                [player.name, *money, *(["0"] * len(figures) if player.is_new else figures)]
            )
        elif not is_for_chips:
            rows.append([player.name if player else "Empty seat", *figures])
    return rows


def _cards(cards: tuple[object, ...], wording: Wording) -> list[str | None]:
    return [None if card is None else wording.value(card) for card in cards]


def _area(area: Area, wording: Wording) -> Json:
    return {
        "name": printable(area.name),
        "seat": area.seat,
        "layout": area.layout,
        "cards": _cards(area.cards[-1:] if area.layout == "stack" else area.cards, wording),
        "count": len(area.cards),
        "note": area.note,
        "is_marked": area.is_marked,
    }


def _fact(fact: Fact) -> Json:
    return {"name": printable(fact.name), "text": with_cards_marked(fact.text), "seat": fact.seat}


def _choice(control: Control, wording: Wording) -> Json:
    """Describe a choice, without the fields that it does not use: there may be hundreds."""
    choice = control.choice
    fields = {
        "label": control.label,
        "cards": _cards(choice.cards, wording),
        "to": choice.to,
        "area": choice.area,
        "amounts": choice.amounts,
        "sizes": control.sizes,
        "key": control.key,
    }
    return {"text": choice.text} | {name: value for name, value in fields.items() if value}
