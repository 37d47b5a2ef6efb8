"""Rankings as people write and read them: in rules files, in options and in plain words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from deckkit._core.rules.fields import Options
from deckkit._core.rules.values import plain_word, read_value
from deckkit._support.checks import listing, plural, quote, unknown_name
from deckkit.cards import Cards, Rank
from deckkit.errors import CardError, RulesError
from deckkit.poker._ranking.rankings import (
    EIGHT_OR_BETTER,
    HIGH,
    OPTION_TYPES,
    Ranking,
    Wild,
    ranking_named,
)

_WORDS = {
    "high": "high hands",
    "ace-to-five": "ace-to-five low",
    "deuce-to-seven": "deuce-to-seven low",
    "eight-or-better": "eight-or-better low",
    "short-deck": "short deck",
    "badugi": "badugi hands",
}
_SHORT_DECK_TRIPS = "short-deck-trips"  # The command line's name, which a file may use too.
_WILD_OPTIONS = {"wild": "ranks", "wild_cards": "cards", "jokers": "jokers", "bug": "bug"}
_WILD_EXAMPLE = '{name = "wild", ranks = "2"}'


def written_ranking(ranking: Ranking) -> object:
    """Return a ranking's name, or if it has options, a table of its name and those."""
    table = ranking.to_saved()
    return table if len(table) > 1 else table["name"]


def read_ranking(field: str, written: object) -> Ranking:
    """Read what :func:`written_ranking` gives, for the rule called ``field``."""
    if isinstance(written, Ranking):
        return written
    table = {"name": written} if isinstance(written, str) else written
    if not isinstance(table, dict) or not isinstance(table.get("name"), str):
        raise RulesError(
            f'{field} must be a name, such as "ace-to-five", or a table with one, such as '
            f"{_WILD_EXAMPLE}, not {quote(written)}"
        )
    options = dict(table)
    name = _read_name(options.pop("name"))
    if name == _SHORT_DECK_TRIPS:
        name, options = "short-deck", {"trips_beat_straight": True} | options
    try:
        return ranking_named(name, {key: _read_option(name, key, options[key]) for key in options})
    except CardError as error:
        raise RulesError(f"{field}: {error}") from None


def _read_name(written: str) -> str:
    for name in (*OPTION_TYPES, _SHORT_DECK_TRIPS):
        if plain_word(name) == plain_word(written):
            return name
    if "wild" in written.lower():
        raise RulesError(f"unknown ranking {quote(written)}; write wild cards as {_WILD_EXAMPLE}")
    raise RulesError(unknown_name("ranking", written, OPTION_TYPES))


def _read_option(name: str, option: str, written: object) -> object:
    known = OPTION_TYPES[name]
    if not known:
        raise RulesError(f"the ranking {name!r} has no options, so it cannot have {quote(option)}")
    if option not in known:
        raise RulesError(unknown_name(f"{name} option", option, known))
    if option == "ranks":
        items = written if isinstance(written, list) else [written]
        return [item if isinstance(item, str) else read_value(option, Rank, item) for item in items]
    if option == "categories" and isinstance(written, list):
        return written
    if option in ("lowest_rank", "qualifier"):
        return read_value(option, Rank, written)
    return read_value(option, Cards if option == "cards" else known[option], written)


def _set_by_ranking_options(given: Mapping[str, Any]) -> dict[str, object]:
    ranking = read_ranking("ranking", given.get("ranking", HIGH))
    wild = {key: given[option] for option, key in _WILD_OPTIONS.items() if option in given}
    if wild.get("jokers") is not None:
        wild["jokers"] = read_value("jokers", int, wild["jokers"])
    if not any(wild.values()):
        return {"ranking": ranking}
    if ranking != HIGH:
        raise RulesError(f"wild cards go with the high ranking, not {given['ranking']}")
    return {"ranking": Wild(**wild)}


def _set_by_high_low_option(given: Mapping[str, Any]) -> dict[str, object]:
    if read_ranking("ranking", given.get("ranking", HIGH))._order.lowest_wins:
        raise RulesError(
            f"--high-low needs a high ranking, and --ranking {given['ranking']} is a low one"
        )
    return {"low": EIGHT_OR_BETTER}


RANKING_OPTIONS = Options(
    {
        "ranking": ("NAME", f"{', '.join(_WORDS)} or {_SHORT_DECK_TRIPS} (trips beat a straight)."),
        "wild": ("RANKS", "Wild ranks, such as 2."),
        "wild_cards": ("CARDS", "Wild cards, such as 'Js Jh'."),
        "jokers": ("N", "Wild jokers in the pack."),
        "bug": (None, "A joker is only an ace or fills a straight or flush."),
    },
    _set_by_ranking_options,
)
HIGH_LOW_OPTION = Options(
    {"high_low": (None, "Split the pot with an eight-or-better low.")}, _set_by_high_low_option
)


def ranking_in_words(ranking: Ranking) -> str:
    """Describe a ranking to players: ``short deck``, or ``deuces and 2 jokers wild``."""
    options = ranking._options()
    if options is None or options["name"] == "custom":
        return repr(ranking)
    if options["name"] == "wild":
        return _wild_in_words(ranking, options)
    if options.get("trips_beat_straight"):
        return "short deck (three of a kind beats a straight)"
    return _WORDS[str(options["name"])]


def _wild_in_words(ranking: Ranking, options: dict[str, object]) -> str:
    ranks = [Rank.parse(letter) for letter in str(options.get("ranks", "")).split()]
    wild = ["sixes" if rank is Rank.SIX else f"{rank.label}s" for rank in ranks]
    wild += str(options.get("cards", "")).split()
    jokers = sum(card.is_joker for card in ranking.pack)
    if jokers:
        wild.append(plural(jokers, "joker"))
    if not wild:
        return "nothing wild"
    words = f"{listing(wild, 'and')} wild"
    if jokers and options.get("bug"):
        words += " (a joker only as an ace, or in a straight or flush)"
    return words
