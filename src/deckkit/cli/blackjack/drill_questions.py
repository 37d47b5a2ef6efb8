"""Endless questions on basic strategy, on the running count and on index plays."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeVar

from deckkit import Cards, Deck, RandomStream
from deckkit import blackjack as bj
from deckkit._support.checks import listing, quote
from deckkit._support.money import to_fraction
from deckkit.cli.blackjack import display
from deckkit.cli.blackjack.indices import play_name
from deckkit.cli.blackjack.options import count_text, count_word
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_Item = TypeVar("_Item")

_RANKS = "A23456789K"  # Every pack has kings, though not tens.
_HARMLESS_HOLE_CARD = "5c"
_FURTHEST_FROM_AN_INDEX = 2
_PLAYERS_TO_COUNT = 3
_LEAST_PENETRATION = 0.5
_ENDLESS_CHIPS = 10**9


class Question(NamedTuple):
    """A question whose cards, if it has any, are on the screen."""

    prompt: str
    read: Callable[[str], str]
    """Turns what was typed into the form of ``answer``, or raises if it is no answer."""
    answer: str
    topic: str
    """What to list it as, among the mistakes."""
    reason: str = ""


def _pick(random: RandomStream, items: Sequence[_Item]) -> _Item:
    return items[int(random.integers(len(items), 1)[0])]


def _read_action(choices: Sequence[bj.Action], typed: str) -> str:
    action = display.read_action(typed, choices)
    if action not in choices:
        raise ArgumentError(f"choose {listing(choices)}")
    return action.value


def on_strategy(
    terminal: Terminal, rules: bj.Rules, chart: bj.Chart, random: RandomStream
) -> Iterator[Question]:
    """Ask for the first decision of a round. Every row of the chart is as likely as any other."""
    rules = rules.replace(insurance=False, min_bet=None, max_bet=None)
    ranks_of_row: dict[str, list[tuple[str, str]]] = {}
    for first, second in combinations_with_replacement(_RANKS, 2):
        hand = bj.Hand([f"{first}c", f"{second}d"])
        if not hand.blackjack:
            name = f"{first} {second}".replace("K", "T") if first == second else str(hand)
            ranks_of_row.setdefault(name, []).append((first, second))

    while True:
        name = _pick(random, list(ranks_of_row))
        ranks = (*_pick(random, ranks_of_row[name]), _pick(random, _RANKS))
        suits = Deck("2c 2d 2h 2s", rng=int(random.integers(2**31, 1)[0])).shuffle().cards
        first, second, upcard = (
            rank + str(card)[1] for rank, card in zip(ranks, suits, strict=False)
        )
        deck = Deck.stacked([first, upcard, second, _HARMLESS_HOLE_CARD])
        table = bj.Table(rules, [bj.Player("You")], deck=deck)
        table.deal([1])
        choices, answer = _choices_and_answer(table, chart)
        terminal.show_cards("Dealer:", Cards(upcard))
        terminal.show_cards("You:", Cards([first, second]))
        view = table.view(0)
        prompt = f"{listing(display.choice_text(action, view) for action in choices)}?"
        topic = f"{name} v {ranks[2].replace('K', 'T')}"
        yield Question(prompt, partial(_read_action, choices), answer.value, topic)


def _choices_and_answer(table: bj.Table, chart: bj.Chart) -> tuple[list[bj.Action], bj.Action]:
    """Put any early surrender together with the decision that follows it."""
    answer = chart(table.view(0))
    if table.view(0).phase is bj.Phase.PLAY:
        return list(table.legal_actions), answer
    table.play(bj.Action.DECLINE)
    if answer is bj.Action.DECLINE:
        answer = chart(table.view(0))
    return [*table.legal_actions, bj.Action.SURRENDER], answer


def on_indices(
    count: bj.Count, plays: Sequence[bj.Deviation], random: RandomStream
) -> Iterator[Question]:
    """Ask for a play at a count near its index."""
    while True:
        play = _pick(random, plays)
        at = play.index + _pick(random, range(-_FURTHEST_FROM_AN_INDEX, _FURTHEST_FROM_AN_INDEX))
        choices = sorted((play.at_or_above, play.below))  # So that their order gives nothing away.
        topic = f"{play_name(play)} at {count_text(at)}"
        prompt = (
            f"{play_name(play)}, {count_word(count)} {count_text(at)}: "
            f"{listing(map(display.choice_text, choices))}?"
        )
        reason = f"{play.at_or_above} from {count_text(play.index)}"
        yield Question(prompt, partial(_read_action, choices), play.action(at).value, topic, reason)


def _read_count(typed: str) -> str:
    number = to_fraction(typed.replace("−", "-").replace(",", "."))
    if number is None:
        raise ArgumentError(f"{quote(typed)} is not a number, such as 3 or -2; q quits")
    return count_text(float(number))


def on_the_count(
    terminal: Terminal, rules: bj.Rules, count: bj.Count, game_id: int
) -> Iterator[Question]:
    """Show round after round of a shoe, and ask for the running count after each."""
    penetration = max(rules.penetration, _LEAST_PENETRATION)
    rules = rules.replace(min_bet=None, max_bet=None, penetration=penetration)
    players = [bj.Player(str(seat), _ENDLESS_CHIPS) for seat in range(_PLAYERS_TO_COUNT)]
    table = bj.Table(rules, players, rng=game_id)
    chart = bj.basic_strategy(rules)
    while True:
        before = table.view(None)
        table.play_round([1] * len(players), chart)
        view = table.view(None)
        if view.shuffle_due:  # The count starts again, so there is nothing to ask.
            continue
        start = count_text(count.running(before))
        if before.shuffle_due:
            terminal.say(f"A new shoe: the count starts at {start}.")
        cards = view.seen if before.shuffle_due else view.seen[len(before.seen) :]
        terminal.show(terminal.picture(cards))
        topic = f"{start}, then {terminal.cards(cards).plain}"
        yield Question("Running count?", _read_count, count_text(count.running(view)), topic)
