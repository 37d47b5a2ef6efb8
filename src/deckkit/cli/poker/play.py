"""``deckkit poker``: a table of people and computer players."""

import re
from collections import Counter
from enum import StrEnum
from fractions import Fraction
from functools import partial
from itertools import cycle, islice
from typing import Annotated

import typer
from rich.text import Text

from deckkit import poker
from deckkit._seating import bot_name
from deckkit._support.checks import listing, quote
from deckkit.cli.poker import screen
from deckkit.cli.poker.options import (
    Bug,
    HighLow,
    Jokers,
    Ranking,
    RankingChoice,
    RankingOptions,
    WildCards,
    WildRanks,
)
from deckkit.cli.shared import options
from deckkit.cli.shared.profiles import Account
from deckkit.cli.shared.session import People, Session
from deckkit.cli.shared.terminal import signed
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError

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
    ranking: Ranking = RankingChoice.HIGH,
    wild: WildRanks = "",
    wild_cards: WildCards = "",
    jokers: Jokers = None,
    bug: Bug = False,
    high_low: HighLow = False,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play five-card draw, hold'em or Omaha against the computer."""
    small, big, *straddles = _read_blinds(blinds)
    chosen = RankingOptions(ranking, wild, wild_cards, jokers, bug)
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
            ranking=chosen.ranking(),
            low=poker.EIGHT_OR_BETTER if high_low else None,
        )
    styles = _bot_styles(style, bots)
    people = People(players, profile, text_suits, color)
    _check_seats(rules, max(1, len(people.names)), bots, chips)
    # Rules write a ranking by its name in Python, so the title describes the ranking itself.
    title = f"Poker: {rules.replace(ranking=poker.HIGH)}"
    if words := chosen.in_words():
        title += f", {words}"
    table = poker.Table(rules, rng=game_id)
    PokerSession(people, table, chips, styles, title).run()


def _read_blinds(text: str) -> list[int]:
    """Read the small blind, the big blind and any straddles from text such as ``1/2/4``."""
    if not re.fullmatch(r"\d{1,15}([/,]\d{1,15})+", text):
        raise ArgumentError(f"--blinds must be like 1/2, not {quote(text)}")
    amounts = [int(amount) for amount in re.split("[/,]", text)]
    if amounts[0] > amounts[1]:
        raise ArgumentError(f"--blinds takes the small blind first, like 1/2, not {quote(text)}")
    return amounts


def _bot_styles(wanted: str | None, bots: int) -> list[poker.Style]:
    """Return a style for each bot: the one that is wanted, or else each in turn."""
    styles = [style for style in _STYLES if wanted is None or style == wanted]
    if not styles:
        raise ArgumentError(f"--style must be {listing(_STYLES)}, not {quote(wanted)}")
    return list(islice(cycle(styles), bots))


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
    """Hands of poker at one table. People who share the keyboard each see only their own cards."""

    def __init__(
        self, people: People, table: poker.Table, chips: int, styles: list[poker.Style], title: str
    ) -> None:
        super().__init__(people, table, table.game_id)
        self.title = title
        self._table = table
        self._buy_in = chips
        self._waiting_styles = styles
        self._seats: dict[str, int] = {}
        self._opening_accounts: dict[str, Account] = {}
        self._counts: dict[str, Counter[str]] = {}
        self._hands = 0
        for name in people.names:
            self.seat_person(name)

    def seat_person(self, name: str) -> None:
        account = self.resume(name, _GAME, Fraction(self._buy_in), Fraction(1))
        self._opening_accounts[name] = account
        self._counts[name] = Counter(account.counts)
        self._seats[name] = self._table.join(int(account.chips), name)

    def _seat_bots(self) -> None:
        """Seat the bots. They wait for the first deal, since a person may first give a name."""
        for style in self._waiting_styles:
            name = bot_name(style, self._seats)
            seat = self._table.join(self._buy_in, name)
            self._seats[name] = seat
            self.bots[seat] = poker.Opponent(style, rng=[self._table.game_id, seat])
        self._waiting_styles = []

    def deal(self) -> bool:
        self._seat_bots()
        self._hands += 1
        self.terminal.rule(f"Hand {self._hands}")
        self._narrator = screen.Narrator(self.terminal, self._table.rules, list(self._seats))
        self._table.deal()
        return True

    def tell(self, event: object) -> None:
        self._narrator.tell(event)

    def ask(self, seat: int, view: poker.View) -> poker.Action:
        name = list(self._seats)[seat]
        legal = view.legal_actions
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
            net = table.results[seat]
            chips = table.stacks[seat]
            if not net and not chips:  # They were out before this hand.
                continue
            rows.append([name, signed(net), str(chips)])
            if name in self._counts:
                self._counts[name].update(hands=1, wins=1 if net > 0 else 0)
        self._save_profiles()
        self.terminal.say()
        self.terminal.table(["Player", "Net", "Chips"], rows)
        self._settle_those_out_of_chips()
        playing = [seat for seat, chips in enumerate(table.stacks) if chips]
        return len(playing) > 1 and any(seat not in self.bots for seat in playing)

    def _settle_those_out_of_chips(self) -> None:
        """Say who has just lost their last chip. A bot buys in again."""
        for name, seat in self._seats.items():
            if self._table.stacks[seat] or not self._table.results[seat]:
                continue
            if seat in self.bots:
                self._table.add_chips(seat, self._buy_in)
                self.terminal.say(f"{name} buys in again.")
            else:
                self.terminal.say(f"{name} is out of chips.")

    def _account(self, name: str) -> Account:
        """Return a person's account as it stands."""
        start = self._opening_accounts[name]
        chips = Fraction(self._table.stacks[self._seats[name]])
        return Account(chips, None, start.net + chips - start.chips, dict(self._counts[name]))

    def _save_profiles(self) -> None:
        for name in self._opening_accounts:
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
    """List the betting actions as the question offers them."""
    choices = ["(F)old", f"(C)all {legal.to_call}"] if legal.to_call else ["(C)heck"]
    if legal.min_raise_to is not None:
        verb = "(R)aise to" if legal.to_call else "(B)et"
        if legal.min_raise_to == legal.max_raise_to:
            choices.append(f"{verb} {legal.min_raise_to}")
        else:
            choices.append(f"{verb} {legal.min_raise_to}-{legal.max_raise_to}")
    return choices


def _read_answer(view: poker.View, answer: str) -> poker.Action:
    """Return the legal action that an answer names, or raise saying what would do."""
    legal = view.legal_actions
    text = answer.lower()
    action = _read_draw(view, text) if legal.draws else _read_bet(legal, text)
    if action is None or action not in legal:
        wanted = f"{legal}, naming each once" if legal.draws else listing(_choices(legal))
        fault = f"{quote(answer)} will not do: " if answer else ""
        raise IllegalActionError(f"{fault}choose {wanted}")
    return action


def _read_draw(view: poker.View, text: str) -> poker.Action | None:
    """Read the cards to exchange, which may be given by their places on the screen."""
    if re.fullmatch(r"[1-5\s,]*", text):
        shown = screen.in_order(view.cards)
        cards = [str(shown[int(place) - 1]) for place in re.findall(r"\d", text)]
        text = " ".join(["draw", *cards])
    return view.legal_actions.parse(text) or view.legal_actions.parse(f"draw {text}")


def _read_bet(legal: poker.LegalActions, text: str) -> poker.Action | None:
    """Read a betting action. A bare "raise" is the least raise, and a bare number is a raise."""
    if text in ("r", "b", "raise", "bet") and legal.min_raise_to:
        return poker.RaiseTo(legal.min_raise_to)
    return legal.parse(f"raise {text}" if text.isdecimal() else text)
