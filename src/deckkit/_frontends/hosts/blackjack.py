"""The host of a blackjack table."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import attrs

from deckkit import blackjack as bj
from deckkit._core.base_game import use_system_entropy
from deckkit._core.picture import Area, Fact, Picture
from deckkit._frontends import chips as money
from deckkit._frontends.chips import chips_text
from deckkit._frontends.games import blackjack as words
from deckkit._frontends.hosts.host import ChipsHost, Control, Entrant, Wager
from deckkit._frontends.wording import Line, Wording

_SEATS = 7
_BUY_IN = Fraction(1000)
_LEAST_BETS_IN_A_BUY_IN = 20
_FIRST_BET = Fraction(10)
_MAIN = "bet"
_KEYS = {"split": "p", "surrender": "r", "decline": "n"}
"""Any other action's key is its first letter."""
_COUNTS = {
    "Rounds": "rounds",
    "Hands won": "wins",
    "Hands lost": "losses",
    "Hands tied": "pushes",
    "Blackjacks": "blackjacks",
    "Busts": "busts",
}
_BEFORE_THE_RESULT = {
    bj.Outcome.BLACKJACK: "blackjack",
    bj.Outcome.CHARLIE: "Charlie",
    bj.Outcome.SURRENDER: "surrendered",
}


class BlackjackHost(ChipsHost):
    takes_wagers = True

    def new_game(self, rules: bj.Rules) -> bj.Table:
        money.check_limits(rules)
        table = bj.Table(rules, [_player(seat, Fraction(0)) for seat in range(_SEATS)])
        use_system_entropy(table)
        return table

    def summary(self, rules: bj.Rules) -> str:
        return f"House edge {bj.house_edge(rules):.3%} with best play: {rules.describe()}"

    def rules_in_full(self, rules: bj.Rules) -> list[str]:
        bonuses = [f"Bonuses: {'; '.join(map(str, rules.bonuses))}."] if rules.bonuses else []
        side_bets = [f"{one['name']}: {one['help']}" for one in self.wager_fields(rules)[1:]]
        return [*super().rules_in_full(rules), *bonuses, *(f"Side bet {one}" for one in side_bets)]

    def buy_in(self, rules: bj.Rules) -> Fraction:
        return max(_BUY_IN, _LEAST_BETS_IN_A_BUY_IN * money.least_bet(rules))

    def least_chips(self, rules: bj.Rules) -> Fraction:
        return money.least_bet(rules)

    def must_wait(self, game: bj.Table, seat: int, is_new: bool) -> bool:
        is_in_mid_shoe = any(map(game.must_wait, range(_SEATS))) or not game.view(None).shuffle_due
        return not game.rules.mid_shoe_entry and is_in_mid_shoe if is_new else game.must_wait(seat)

    def wager_fields(self, rules: bj.Rules) -> list[dict[str, str]]:
        fields = [{"name": _MAIN, "help": ""}]
        for name in bj.SIDE_BETS:
            bet = bj.side_bet(name, rules=rules)
            pays = ", ".join(f"{line} {chips_text(odds)}:1" for line, odds in bet.pays.items())
            fields.append({"name": name, "help": f"pays {pays}. House edge {bet.house_edge:.2%}."})
        return fields

    def usual_wager(self, rules: bj.Rules, chips: Fraction, last: Wager | None) -> Wager:
        if last is not None and sum(map(Fraction, last.values())) <= chips:
            return last
        return {_MAIN: chips_text(money.nearest_bet(rules, _FIRST_BET, chips))}

    def read_wager(
        self, rules: bj.Rules, name: str, chips: Fraction, typed: Mapping[str, Any]
    ) -> Wager:
        bet = money.read_bet(rules, name, chips, typed.get(_MAIN))
        side_bets = {kind: amount for kind, amount in typed.items() if kind != _MAIN}
        amounts = {_MAIN: bet} | money.read_side_bets(rules, name, chips - bet, side_bets)
        return {kind: chips_text(amount) for kind, amount in amounts.items()}

    def bot_wager(self, bot: Any, view: bj.View, chips: Fraction) -> Wager | None:
        bet = money.bot_bet(bot, view, chips)
        return None if bet is None else {_MAIN: chips_text(bet)}

    def deal(self, game: bj.Table, entrants: Mapping[int, Entrant]) -> None:
        bets: list[str | None] = [None] * _SEATS
        side_bets: list[Wager | None] = [None] * _SEATS
        for seat, entrant in entrants.items():
            if entrant.is_new:
                game.leave(seat, forget=True)
                game.join(_player(seat, entrant.chips))
            elif bought := entrant.chips - game.stacks[seat]:
                game.add_chips(seat, bought)
            if entrant.wager is not None:
                side_bets[seat] = others = dict(entrant.wager)
                bets[seat] = others.pop(_MAIN)
        game.deal(bets, side_bets=side_bets)

    def plain_move(self, view: bj.View) -> str:
        return "stand" if view.phase is bj.Phase.PLAY else "decline"

    def picture(self, view: bj.View) -> Picture:
        """Put each total, stake and result under its cards."""
        picture, seats = view.picture(), view.seats
        dealer = picture.areas[0]
        areas = [attrs.evolve(dealer, note=words.dealer_total(view) if dealer.cards else "")]
        facts = []
        for number, seat in enumerate(seats):
            if seat is None:
                continue
            for index, hand in enumerate(seat.hands):
                notes = [f"{hand} · bet {words.stake_text(seat, index)}"]
                notes += [_result_text(seat, index)] if seat.results else []
                is_in_play = len(seat.hands) > 1 and (number, index) == (view.turn, view.hand_index)
                cards, note = tuple(hand.cards), "\n".join(notes)
                areas.append(Area("hand", cards, number, note=note, is_marked=is_in_play))
            facts += [Fact(name, text, number) for name, text in _other_bets(seat)]
        return attrs.evolve(picture, areas=tuple(areas), facts=tuple(facts))

    def controls(self, view: bj.View, picture: Picture, wording: Wording) -> Iterator[Control]:
        for control in super().controls(view, picture, wording):
            yield control._replace(key=_KEYS.get(control.choice.text, control.choice.text[0]))

    def label(self, view: bj.View, action: bj.Action, wording: Wording) -> str:
        return words.action_name(view, action)

    def prompt(self, view: bj.View) -> str:
        return words.offer_text(view) or f"{view.hand} against {view.upcard.unicode}."

    def lines(self, view: bj.View, wording: Wording) -> Iterator[Line | None]:
        seats = view.seats if view.turn is None else ()
        for event in view.events:
            match event:
                case bj.CardDealt(number, _, card):
                    name = "The dealer" if number is None else wording.names[number]
                    yield Line(f"{name} gets {card.unicode}.", "minor")
                case bj.HoleCardRevealed(card):
                    yield Line(f"The dealer turns up {card.unicode}.", "minor")
                case bj.Settled(number, index) if seats and (seat := seats[number]):
                    others = [f"; {name} {text}" for name, text in _other_bets(seat) if not index]
                    result = _result_text(seat, index) + "".join(others)
                    yield Line(f"{wording.names[number]}: {result}.")
                case _:
                    yield words.line_for(event, view, wording.names)
        if view.turn is None and len(view.dealer):
            yield Line(f"The dealer has {words.dealer_total(view)}.", "major")

    def hint(self, view: bj.View, wording: Wording) -> tuple[str, str]:
        advice = bj.advise(view)
        values = ", ".join(
            f"{words.action_name(view, action)} {advice.values[action]:+.3f}"
            for action in sorted(advice.values, key=advice.cost)
        )
        best = words.action_name(view, advice.best)
        return f"Best: {best}. Average gain per chip bet: {values}.", advice.best.value

    def scores(self, game: bj.Table) -> Mapping[str, Sequence[object]]:
        stats = game.stats
        by_seat = [stats[_name_in(seat)] for seat in range(_SEATS)]
        return {label: [getattr(one, name) for one in by_seat] for label, name in _COUNTS.items()}


def _name_in(seat: int) -> str:
    return f"Seat {seat}"


def _player(seat: int, chips: Fraction) -> bj.Player:
    return bj.Player(_name_in(seat), chips)


def _gain_text(net: Fraction) -> str:
    return f"{'won' if net > 0 else 'lost'} {chips_text(abs(net))}"


def _result_text(seat: bj.Seat, index: int) -> str:
    """Say how a hand ended, apart from any insurance and side bets."""
    result = seat.results[index]
    net = result.net - result.insurance - sum(side.net for side in result.side_bets)
    if result.outcome is bj.Outcome.VOID:
        return "no cards left, bet returned"
    if not net:
        return "tied" if result.outcome is bj.Outcome.PUSH else "lost the free bet"
    how = _BEFORE_THE_RESULT.get(result.outcome)
    if result.outcome is bj.Outcome.SURRENDER and seat.doubles[index]:
        how = "rescued"
    return f"{how}, " * bool(how) + _gain_text(net) + f" ({result.bonus})" * bool(result.bonus)


def _other_bets(seat: bj.Seat) -> Iterator[tuple[str, str]]:
    """List a seat's insurance and side bets: what is staked or, at the end, what each has won."""
    first = seat.results[0] if seat.results else None
    if seat.insurance:
        yield "insurance", _gain_text(first.insurance) if first else chips_text(seat.insurance)
    if first is None:
        yield from ((name.replace("-", " "), chips_text(bet)) for name, bet in seat.side_bets)
    for side in first.side_bets if first else ():
        line = f" ({side.outcome})" if side.net > 0 else ""
        yield side.name.replace("-", " "), _gain_text(side.net) + line if side.net else "returned"
