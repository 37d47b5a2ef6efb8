"""The hosts of games whose seats are fixed: kit games, trick games and Klondike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from deckkit import Card, kit, solitaire, tricks
from deckkit._core.picture import Area, Fact, Picture, cards_in
from deckkit._frontends.games.kit import Narrator, action_text
from deckkit._frontends.games.klondike import place_name, sentence_for
from deckkit._frontends.games.tricks import bid_text, line_for, passing_text
from deckkit._frontends.hosts.host import LINES_SENT, Host
from deckkit._frontends.wording import Line, Wording, as_words, written

_KLONDIKE_ENDINGS = {"won": "You won!", "stuck": "No move is left.", "gave up": "You gave up."}


class KitHost(Host):
    def label(self, view: kit.View[Any, Any], action: kit.Action, wording: Wording) -> str:
        return action_text(action, wording)

    def lines(self, view: kit.View[Any, Any], wording: Wording) -> Iterator[Line]:
        return Narrator(wording, view.seat).lines(view.events)

    def results(self, game: Any) -> Sequence[object]:
        points: Sequence[int] = game.view(None).points
        return points


class TrickHost(Host):
    round_name = "hand"

    def picture(self, view: tricks.View[Any, Any]) -> Picture:
        """Leave a finished trick on the table until the next is led, so that it is seen whole."""
        picture = view.picture()
        trick = view.trick if view.trick.plays or not view.tricks else view.tricks[-1]

        def as_shown(area: Area) -> Area:
            if area.layout != "trick" or trick is view.trick:
                return area
            cards = tuple(play.card for play in trick.plays if play.seat == area.seat)
            return attrs.evolve(area, cards=cards, is_marked=area.seat == trick.best.seat)

        facts = picture.facts
        has_partners = isinstance(view.rules, tricks.EuchreRules | tricks.SpadesRules)
        if has_partners and view.seat is not None:
            facts += (Fact("partner", "", (view.seat + 2) % len(view.scores)),)
        return attrs.evolve(picture, areas=tuple(map(as_shown, picture.areas)), facts=facts)

    def label(self, view: tricks.View[Any, Any], action: Any, wording: Wording) -> str:
        phase = as_words(view.phase)
        if isinstance(view, tricks.SpadesView) and type(action) is int:
            return bid_text(action)
        if isinstance(action, Card | tricks.PassCards):
            return f"{phase} {written(cards_in(action))}"
        return wording.value(action)

    def prompt(self, view: tricks.View[Any, Any]) -> str:
        passing = next((one for one in view.events if isinstance(one, tricks.Passing)), None)
        if view.phase == "pass" and passing is not None:
            count = len(cards_in(view.legal_actions[0]))
            return f"{passing_text(passing.steps, len(view.scores))} Choose {count} cards."
        return "" if view.phase == "play" else f"{as_words(view.phase).capitalize()}."

    def lines(self, view: tricks.View[Any, Any], wording: Wording) -> Iterator[Line | None]:
        for event in view.events[-LINES_SENT:]:
            match event:
                case tricks.Played(seat, card):
                    yield Line(f"{wording.names[seat]} plays {card.unicode}.")
                case tricks.TrickWon(seat, trick):
                    yield Line(f"{wording.names[seat]} takes {written(trick.cards)}.", "major")
                case _:
                    yield line_for(event, wording, view.dealer, {view.seat or 0})

    def results(self, game: Any) -> Sequence[object]:
        results: Sequence[object] = game.results
        return results


class KlondikeHost(Host):
    round_name = "game"

    def picture(self, view: solitaire.KlondikeView) -> Picture:
        """Fan out as much of the waste as one draw turns."""
        picture = view.picture()
        waste = Area("waste", tuple(view.waste[-view.rules.draw :]))
        areas = (waste if area.name == waste.name else area for area in picture.areas)
        return attrs.evolve(picture, areas=tuple(areas))

    def label(self, view: solitaire.KlondikeView, action: Any, wording: Wording) -> str:
        if isinstance(action, solitaire.Move):
            target = "foundation" if action.column is None else action.column
            return f"{action.card.unicode} to {place_name(target)}"
        is_turning = isinstance(action, solitaire.Draw) and not view.stock_size
        return "turn over" if is_turning else str(action)

    def prompt(self, view: solitaire.KlondikeView) -> str:
        return "Tap or drag a card."

    def lines(self, view: solitaire.KlondikeView, wording: Wording) -> Iterator[Line]:
        for event in view.events[-LINES_SENT:]:
            if isinstance(event, solitaire.Ended):
                yield Line(_KLONDIKE_ENDINGS[event.outcome], "major")
            elif sentence := sentence_for(event):
                yield Line(sentence)

    def scores(self, game: Any) -> Mapping[str, Sequence[object]]:
        return {"Cards on the foundations": game.payoffs, "Moves": [len(game.actions)]}
