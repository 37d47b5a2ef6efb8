"""``deckkit poker``."""

import re
from collections import Counter
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from deckkit import poker
from deckkit._support.checks import listing, quote
from deckkit.cli.poker import options as poker_options
from deckkit.cli.poker import screen
from deckkit.cli.poker.options import RankingChoice, ranking_of, ranking_words
from deckkit.cli.shared import options
from deckkit.cli.shared.profiles import Account
from deckkit.cli.shared.session import People, Session
from deckkit.cli.shared.terminal import signed
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError
from deckkit.game import bot_name

_GAME = "poker"
_STYLES: tuple[poker.Style, ...] = ("balanced", "aggressive", "tight", "loose")
_LOW_RANKINGS = (
    RankingChoice.ACE_TO_FIVE,
    RankingChoice.DEUCE_TO_SEVEN,
    RankingChoice.EIGHT_OR_BETTER,
)


class GameChoice(StrEnum):
    DRAW = "draw"
    HOLDEM = "holdem"
    OMAHA = "omaha"


def play_poker(
    game: Annotated[GameChoice, typer.Option(help="Which game.")] = GameChoice.DRAW,
    limit: Annotated[
        str | None,
        typer.Option(
            metavar="KIND",
            help="no-limit, pot-limit or fixed-limit.",
            show_default="pot-limit for Omaha, else no-limit",
        ),
    ] = None,
    blinds: Annotated[
        str, typer.Option(metavar="SMALL/BIG", help="Further amounts are straddles.")
    ] = "1/2",
    ante: Annotated[int, typer.Option(help="Paid by everyone.")] = 0,
    max_draw: Annotated[int, typer.Option(help="Most cards to exchange (four to an ace).")] = 3,
    players: options.Players = None,
    profile: options.Profiles = None,
    bots: Annotated[int, typer.Option(min=0, max=22, help="Computer players.")] = 3,
    style: Annotated[
        str | None, typer.Option(help=f"{listing(_STYLES)}.", show_default="one of each")
    ] = None,
    chips: Annotated[int, typer.Option(min=1, help="Each new player's chips.")] = 200,
    ranking: poker_options.Ranking = RankingChoice.HIGH,
    wild: poker_options.WildRanks = "",
    wild_cards: poker_options.WildCards = "",
    jokers: poker_options.Jokers = None,
    bug: poker_options.Bug = False,
    high_low: poker_options.HighLow = False,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play five-card draw, hold'em or Omaha against the computer."""
    if not re.fullmatch(r"\d{1,15}([/,]\d{1,15})+", blinds):
        raise ArgumentError(f"--blinds must be like 1/2, not {quote(blinds)}")
    small, big, *straddles = map(int, re.split("[/,]", blinds))
    if small > big:
        raise ArgumentError(f"--blinds takes the small blind first, like 1/2, not {quote(blinds)}")
    if high_low and ranking in _LOW_RANKINGS:
        raise ArgumentError(
            f"--high-low needs a high ranking, and --ranking {ranking} is a low one"
        )
    with options.named_as_options("limit", "blinds", "ante", "max_draw"):
        rules = poker.Rules().replace(
            game=game.value,
            limit=limit or ("pot-limit" if game is GameChoice.OMAHA else "no-limit"),
            blinds=(small, big),
            straddles=straddles,
            ante=ante,
            max_draw=max_draw,
            ranking=ranking_of(ranking, wild, wild_cards, jokers, bug),
            low=poker.EIGHT_OR_BETTER if high_low else None,
        )
    if style not in (None, *_STYLES):
        raise ArgumentError(f"--style must be {listing(_STYLES)}, not {quote(style)}")
    styles = [each for each in _STYLES if style in (None, each)]
    people = People(players, profile, text_suits, color)
    _check_seats(rules, max(1, len(people.names)), bots, chips)
    # Rules write a ranking by its name in Python, so the title words it apart.
    title = f"Poker: {rules.replace(ranking=poker.HIGH)}"
    if words := ranking_words(ranking, wild, wild_cards, jokers, bug):
        title += f", {words}"
    table = poker.Table(rules, rng=game_id)
    PokerSession(people, table, chips, (styles * bots)[:bots], title).run()


def _check_seats(rules: poker.Rules, people: int, bots: int, chips: int) -> None:
    """Refuse a table that cannot be set, before anyone is asked anything."""
    if people + bots < 2:
        raise ArgumentError("poker needs two players: add --bots or --players")
    try:
        poker.Table(rules, [chips] * (people + bots))
    except DeckkitError as error:
        seated = options.head_count(people, bots)
        raise ArgumentError(f"cannot seat {seated} with {chips:,} chips each: {error}") from None


class PokerSession(Session[poker.View, poker.Action]):
    def __init__(
        self, people: People, table: poker.Table, chips: int, styles: list[poker.Style], title: str
    ) -> None:
        super().__init__(people, table, table.game_id)
        self.title = title
        self._table, self._chips, self._waiting_styles = table, chips, styles
        self._seats: dict[str, int] = {}
        self._start: dict[str, Account] = {}
        self._counts: dict[str, Counter[str]] = {}
        self._hands = 0
        for name in people.names:
            self.seat_person(name)

    def seat_person(self, name: str) -> None:
        account = self.resume(name, _GAME, Fraction(self._chips), Fraction(1))
        self._start[name], self._counts[name] = account, Counter(account.counts)
        self._seats[name] = self._table.join(int(account.chips), name)

    def deal(self) -> bool:
        for style in self._waiting_styles:
            name = bot_name(style, self._seats)
            seat = self._seats[name] = self._table.join(self._chips, name)
            self.bots[seat] = poker.Opponent(style, rng=[self._table.game_id, seat])
        self._waiting_styles = []
        self._hands += 1
        self.terminal.rule(f"Hand {self._hands}")
        self._narrator = screen.Narrator(self.terminal, self._table.rules, list(self._seats))
        self._table.deal()
        return True

    def tell(self, event: object) -> None:
        self._narrator.tell(event)

    def ask(self, seat: int, view: poker.View) -> poker.Action:
        name, legal = list(self._seats)[seat], view.legal_actions
        is_shared = len(self.people.names) > 1
        if is_shared:
            self.terminal.ask(f"Pass the keyboard to {name}, then press Enter.", str)
        with self.terminal.private_screen(is_shared):
            screen.show_seats(self.terminal, view)
            screen.show_own_cards(self.terminal, view)
            if legal.draws:
                question = (
                    "Exchange which cards? Give places (1 3) or cards (2c 7d); Enter keeps all."
                )
            else:
                question = listing(_choices(legal)) + "?"
            return self.terminal.ask(f"{name}: {question}", partial(_read_answer, view))

    def finish(self) -> bool:
        table = self._table
        rows: list[list[str | Text]] = []
        for name, seat in self._seats.items():
            net, chips = table.results[seat], table.stacks[seat]
            if net or chips:
                rows.append([name, signed(net), str(chips)])
                self._counts.get(name, Counter()).update(hands=1, wins=int(net > 0))
        self._save_profiles()
        self.terminal.say()
        self.terminal.table(["Player", "Net", "Chips"], rows)
        for name, seat in self._seats.items():
            if table.results[seat] and not table.stacks[seat]:
                if seat in self.bots:
                    table.add_chips(seat, self._chips)
                self.terminal.say(
                    f"{name} {'buys in again' if seat in self.bots else 'is out of chips'}."
                )
        playing = [seat for seat, chips in enumerate(table.stacks) if chips]
        return len(playing) > 1 and not set(playing) <= set(self.bots)

    def _account(self, name: str) -> Account:
        start, chips = self._start[name], Fraction(self._table.stacks[self._seats[name]])
        return Account(chips, None, start.net + chips - start.chips, dict(self._counts[name]))

    def _save_profiles(self) -> None:
        for name in self._start:
            self.people.save(name, _GAME, self._account(name))

    def sum_up(self) -> None:
        if not self._hands:
            return
        self._save_profiles()  # Chips left in an unfinished pot are lost.
        rows: list[list[str | Text]] = [
            [name, str(counts["hands"]), str(counts["wins"]), signed(self._account(name).net)]
            for name, counts in self._counts.items()
        ]
        self.terminal.table(["Player", "Hands", "Won", "Net"], rows)


def _choices(legal: poker.LegalActions) -> list[str]:
    choices = ["(F)old", f"(C)all {legal.to_call}"] if legal.to_call else ["(C)heck"]
    if legal.min_raise_to is not None:
        amounts = dict.fromkeys([legal.min_raise_to, legal.max_raise_to])
        choices.append(
            f"{'(R)aise to' if legal.to_call else '(B)et'} {'-'.join(map(str, amounts))}"
        )
    return choices


def _read_answer(view: poker.View, answer: str) -> poker.Action:
    legal, text = view.legal_actions, answer.lower()
    if legal.draws:
        places = re.findall(r"\d", text) if re.fullmatch(r"[1-5\s,]*", text) else None
        if places is not None:
            text = "draw " + " ".join(
                str(screen.in_order(view.cards)[int(at) - 1]) for at in places
            )
        action = legal.parse(text) or legal.parse(f"draw {text}")
    elif text in ("r", "b", "raise", "bet") and legal.min_raise_to:
        action = poker.RaiseTo(legal.min_raise_to)
    else:
        action = legal.parse(f"raise {text}" if text.isdecimal() else text)
    if action is None or action not in legal:
        wanted = f"{legal}, naming each once" if legal.draws else listing(_choices(legal))
        fault = f"{quote(answer)} will not do: " if answer else ""
        raise IllegalActionError(f"{fault}choose {wanted}")
    return action
