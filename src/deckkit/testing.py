"""The checks that every one of deckkit's games passes, to run on a game of your own."""

from __future__ import annotations

import copy
import json
import pickle
import random
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any
from unittest import SkipTest, TestCase

from deckkit._base_deck import BaseDeck
from deckkit._core.coding import package_of_base
from deckkit._core.saves import dumps, loads, to_plain
from deckkit._core.search import SearchBot
from deckkit._leaks import LeakFinder, cards_among, objects_in
from deckkit.cards import Card
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.game import play_bots
from deckkit.kit import CardGame
from deckkit.kit._actions import action_meant_by
from deckkit.randomness import RandomStream

__all__ = ["Conformance"]

# These say what differs when they fail, and need no test runner.
_CHECKS = TestCase()
_equal, _true, _refused = _CHECKS.assertEqual, _CHECKS.assertTrue, _CHECKS.assertRaises


_MOST_ACTIONS = 150
"""Random play gives a round up after so many, since it may never end."""
_MOST_UNDONE = 60
_MOST_DEALS = 200
_ROUNDS_WATCHED = 18


def _objects_in(view: Any) -> list[object]:
    return objects_in([view, view.events], apart_from=view.rules)


def _cards_named_in(view: Any) -> set[Card]:
    return cards_among(_objects_in(view))


def _can_deal(game: Any) -> bool:
    return game.turn is None and not getattr(game, "winners", ())


class _NoEnd(Exception):
    """Stops bots that have played for long enough."""


class Conformance:
    """Tests for a game. Give a subclass the :attr:`game`, and run it in pytest.

    To leave a test out, set its name to ``None``.

    >>> from deckkit import testing, tricks
    >>> class TestEuchre(testing.Conformance):
    ...     game = tricks.Euchre
    >>> TestEuchre().test_a_game_id_replays()
    """

    game: type[Any]
    """The game's class. If it needs more than rules, write :meth:`new_game` instead."""
    rules: Any = None
    """The rules to test it with; by default its usual ones."""
    tells: tuple[str, ...] = ()
    """What is meant to tell of hidden cards without showing them: names of attributes, moves or
    ``"setup"``, and in a trick game of phases or classes of events."""
    types: tuple[type[Any], ...] = ()
    """The other classes that a save of the game holds, for the ``types`` of ``loads``."""
    hands_are_open = False
    """Whether everyone may see every seat's cards, as in blackjack."""

    @cached_property
    def seats(self) -> int:
        """How many seats the game has. By default the game is asked."""
        game = self.new_game(rng=0)
        return getattr(game, "seats", None) or len(game.payoffs)

    def new_game(self, **source: Any) -> Any:
        """Make a game, passing on the ``rng`` or the ``deck`` that is given, if one is."""
        if not hasattr(self, "game"):
            raise NotImplementedError("a subclass of Conformance must have game = YourGame")
        return self.game(self.rules, **source)

    def deal(self, game: Any) -> None:
        """Start a round. Override this if the game's ``deal`` takes arguments."""
        game.deal()

    def choose(self, actions: Collection[Any], chooser: random.Random) -> Any:
        """Pick an action. Override this if there are very many, or to steer random play."""
        return chooser.choice(list(actions))

    def _in_play(self, game: Any, chooser: random.Random) -> Any:
        """Deal until a seat has the turn, in a new match if this one cannot go on."""
        for _ in range(_MOST_DEALS):
            if not _can_deal(game):
                game = self.new_game(rng=chooser.getrandbits(32))
            self.deal(game)
            if game.turn is not None:
                return game
        raise AssertionError("every round ended at its deal")

    def _turns(self, seed: int, rounds: int = 6) -> Iterator[tuple[Any, Any]]:
        """Yield a game at each turn of some random play, with the action that comes next."""
        game = self.new_game(rng=seed)
        chooser = random.Random(seed)
        for _ in range(rounds):
            game = self._in_play(game, chooser)
            for _ in range(_MOST_ACTIONS):
                action = self.choose(game.legal_actions, chooser)
                yield game, action
                game.play(action)
                if game.turn is None:
                    break

    def _some_turns(self, seed: int, about: int) -> list[Any]:
        """List copies of a game at about so many turns of two rounds, and after the last."""
        step = 1 + sum(1 for _ in self._turns(seed, rounds=2)) // about
        copies = []
        for index, (game, _) in enumerate(self._turns(seed, rounds=2)):
            if index % step == 0:
                copies.append(copy.deepcopy(game))
        return [*copies, game]

    def _state(self, game: Any) -> object:
        views = [game.view(seat) for seat in (None, *range(self.seats))]
        return game.turn, tuple(game.legal_actions), game.events, views

    def _finish(self, game: Any, seed: int = 0, most: int = _MOST_ACTIONS) -> None:
        chooser = random.Random(seed)
        for _ in range(most):
            if game.turn is None:
                return
            game.play(self.choose(game.legal_actions, chooser))

    def _play_on(self, game: Any) -> object:
        """Finish the round at random and deal the next, as far as can be, and return each state."""
        self._finish(game)
        finished = self._state(game)
        if _can_deal(game):
            self.deal(game)
        return finished, self._state(game)

    def _reloaded(self, game: Any) -> Any:
        return loads(dumps(game), types=list({*self.types, type(game)}))

    def test_between_rounds_no_one_acts(self) -> None:
        *_, (last, action) = self._turns(1)
        for game in [self.new_game(rng=1), *[last] * (last.turn is None)]:
            _equal(game.turn, None)
            _equal(len(game.legal_actions), 0)
            _refused(IllegalActionError, game.play, action)

    def test_legal_actions_are_a_collection_with_text_forms(self) -> None:
        chooser = random.Random(2)
        for game, _ in self._turns(2, rounds=2):
            actions = list(game.legal_actions)
            _true(actions, "a seat has the turn, but no legal action")
            _equal(len(set(actions)), len(game.legal_actions), "an action is listed twice")
            for action in chooser.sample(actions, min(3, len(actions))):
                _CHECKS.assertIn(action, game.legal_actions)
                by_value, by_text = copy.deepcopy(game), copy.deepcopy(game)
                by_value.play(action)
                by_text.play(str(action))
                _equal(self._state(by_value), self._state(by_text))

    def test_a_refusal_names_what_is_legal_and_changes_nothing(self) -> None:
        earlier: dict[object, None] = {}
        for game, action in self._turns(3):
            before = self._state(game)
            illegal = [other for other in earlier if other not in game.legal_actions][-4:]
            for wrong in [*illegal, "nonsense", "", 1.5, []]:
                _CHECKS.assertRaisesRegex(IllegalActionError, "choose", game.play, wrong)
            _refused(IllegalActionError, self.deal, game)
            _equal(self._state(game), before)
            earlier[action] = None

    def _check_clones(self, clone: Callable[[Any], Any]) -> None:
        for game in [self.new_game(rng=4), *self._some_turns(4, about=12)]:
            before = self._state(game)
            twin = clone(game)
            _equal(self._state(twin), before)
            twins_future = self._play_on(twin)
            _equal(self._state(game), before, "playing a copy changed the original")
            _equal(twins_future, self._play_on(game))

    def test_a_copy_goes_on_identically_and_independently(self) -> None:
        self._check_clones(copy.copy)
        self._check_clones(copy.deepcopy)

    def test_a_pickled_game_goes_on_identically(self) -> None:
        self._check_clones(lambda game: pickle.loads(pickle.dumps(game)))

    def test_a_saved_game_goes_on_identically(self) -> None:
        self._check_clones(self._reloaded)

    def test_a_loaded_game_saves_as_the_same_text(self) -> None:
        for game in self._some_turns(10, about=4):
            _equal(dumps(self._reloaded(game)), dumps(game))
            _equal(self._reloaded(game).game_id, game.game_id)

    def test_a_save_does_not_grow_with_the_rounds(self) -> None:
        game = self.new_game(rng=11)
        self.deal(game)
        sizes = []
        for _ in range(5):
            self._finish(game)
            if not _can_deal(game):
                break
            self.deal(game)
            sizes.append(len(dumps(game)))
        for size in sizes[1:]:
            _CHECKS.assertLess(size, 1.2 * sizes[0])

    def _check_undo(self, before_undoing: Callable[[Any], Any]) -> None:
        game = self.new_game(rng=13)
        chooser = random.Random(13)
        _equal(game.can_undo, False)
        self._play_on(game)
        self._finish(game)
        game = self._in_play(game, chooser)
        steps: list[tuple[object, Any]] = []
        while game.turn is not None and len(steps) < _MOST_UNDONE:
            action = self.choose(game.legal_actions, chooser)
            steps.append((self._state(game), action))
            game.play(action)
        finished = dumps(game)
        game = before_undoing(game)
        for state, _ in reversed(steps):
            _equal(game.can_undo, True)
            game.undo()
            _equal(self._state(game), state)
        _equal(game.can_undo, False)
        _refused(IllegalActionError, game.undo)
        for _, action in steps:
            game.play(action)
        _equal(dumps(game), finished)

    def test_undo_goes_back_through_the_round_and_no_further(self) -> None:
        self._check_undo(lambda game: game)
        self._check_undo(self._reloaded)

    def test_views_events_and_actions_are_ready_for_json(self) -> None:
        for game in self._some_turns(14, about=6):
            for value in (game.view(game.turn), game.events, list(game.legal_actions[:3])):
                plain = to_plain(value)
                _equal(json.loads(json.dumps(plain, allow_nan=False)), plain)
            _refused(ArgumentError, to_plain, game)

    def test_a_game_id_replays(self) -> None:
        first, again, other = (
            [self._state(game) for game, _ in self._turns(seed, rounds=2)] for seed in (5, 5, 6)
        )
        _equal(first, again)
        _true(first != other, "two game IDs gave the same game")
        game = self.new_game()
        twin = self.new_game(rng=game.game_id)
        self.deal(game)
        self.deal(twin)
        _equal(self._state(game), self._state(twin))

    def test_views_are_frozen_snapshots(self) -> None:
        kept = []
        for game, _ in self._turns(7, rounds=2):
            view = game.view(game.turn)
            _equal(tuple(view.legal_actions), tuple(game.legal_actions))
            _equal((view.turn, view.rules), (game.turn, game.rules))
            for seat in (None, *range(self.seats)):
                _equal(bool(game.view(seat).legal_actions), seat == game.turn)
            _equal(game.view(None).events, game.events)
            _refused(AttributeError, setattr, view, "turn", 0)
            kept.append((view, copy.deepcopy(view)))
        for view, as_it_was in kept:
            _equal(view, as_it_was, "a view changed as the game went on")

    def test_each_seat_is_dealt_something_that_no_one_else_knows(self) -> None:
        game, _ = next(self._turns(20))
        if self.hands_are_open or self.seats == 1 or isinstance(game, CardGame):
            return  # A kit game's zones say who sees what, and it need have no hands.
        views = {seat: game.view(seat) for seat in (None, *range(self.seats))}
        for onlooker, view in views.items():
            # What a view holds, in any form, is the same in every game sampled from it.
            worlds = [view.sample_game(rng) for rng in range(8)]
            for seat in set(range(self.seats)) - {onlooker}:
                own_cards = _cards_named_in(views[seat])
                is_named = bool(own_cards) and own_cards <= _cards_named_in(view)
                is_fixed = all(world.view(seat) == views[seat] for world in worlds)
                _true(
                    not is_named and not is_fixed,
                    f"view({onlooker}) gives away the hand of seat {seat}; if every hand is meant "
                    "to be seen, set hands_are_open = True",
                )

    def test_no_seat_learns_of_cards_that_it_has_not_seen(self) -> None:
        """Games that differ only in what a seat has not seen must look the same to it."""
        example = self.new_game(rng=0)
        is_trick_game = package_of_base(type(example)) == "tricks" and not self.hands_are_open
        if not (is_trick_game or isinstance(example, CardGame)):
            return  # Only those say which cards a seat sees by right.

        def dealt(**source: Any) -> Any:
            try:
                game = self.new_game(**source)
            except TypeError as error:
                raise SkipTest(f"to look for leaks, new_game must take deck=: {error}") from error
            self.deal(game)
            return game

        onlookers = [*range(self.seats), None]
        for game_id in range(_ROUNDS_WATCHED):
            seat = onlookers[game_id % len(onlookers)]
            choose = self._by_bot if game_id % 4 == 3 else self._at_random
            for leak in LeakFinder(dealt, choose, self.tells, game_id, seat).leaks():
                _CHECKS.fail(leak)

    def _at_random(self, game: Any, chooser: random.Random) -> Any:
        return self.choose(game.legal_actions, chooser)

    def _by_bot(self, game: Any, chooser: random.Random) -> Any:
        """Use the game's own bot if it has one, since it gets where random play seldom does."""
        if not isinstance(game, CardGame) or not hasattr(game, "bot"):
            return self._at_random(game, chooser)
        return action_meant_by(game.bot(game.view(game.turn)), game.legal_actions)

    def test_no_view_leads_to_the_deck_or_the_game(self) -> None:
        game_id = 2**100 + 8
        for game in self._some_turns(game_id, about=6):
            for seat in (None, *range(self.seats)):
                for item in _objects_in(game.view(seat)):
                    is_secret = isinstance(item, BaseDeck | RandomStream | type(game))
                    is_game_id = type(item) is int and item == game_id
                    _true(not is_secret, f"view({seat}) holds a {type(item).__name__}")
                    _true(not is_game_id, f"view({seat}) holds the game ID")

    def test_bad_seats_are_refused(self) -> None:
        for seat in (-1, self.seats, "0", 0.0):
            _refused(ArgumentError, self.new_game(rng=1).view, seat)

    def test_bots_play_until_a_person_must(self) -> None:
        chooser = random.Random(9)

        turns_left = iter(range(_MOST_ACTIONS))

        def bot(view: Any) -> Any:
            if next(turns_left, None) is None:
                raise _NoEnd
            return self.choose(view.legal_actions, chooser)

        game, _ = next(self._turns(9))
        person = game.turn
        play_bots(game, [None if seat == person else bot for seat in range(self.seats)])
        _equal(game.turn, person)
        with suppress(_NoEnd):
            play_bots(game, bot)
            _equal(game.turn, None)

    def test_a_sampled_game_has_the_same_view_and_plays_on(self) -> None:
        for game in [self.new_game(rng=15), *self._some_turns(15, about=10)]:
            for seat in dict.fromkeys([game.turn, None, 0]):
                view = game.view(seat)
                world = view.sample_game(1)
                _equal(world.view(seat), view)
                _equal(self._play_on(world), self._play_on(game.view(seat).sample_game(1)))

    def test_samples_depend_on_the_view_alone(self) -> None:
        """Two games that give a seat equal views must also give it equal samples."""
        for game in self._some_turns(16, about=6):
            view = game.view(game.turn)
            look_alike = view.sample_game(1).view(game.turn)
            _equal(self._play_on(view.sample_game(2)), self._play_on(look_alike.sample_game(2)))

    def test_samples_differ(self) -> None:
        """Samples of one view must differ, or else the view gives away the cards to come."""
        if isinstance(self.new_game(rng=0), CardGame):
            return  # It may hide nothing, and the kit does its sampling.
        for seed in range(17, 25):
            game, _ = next(self._turns(seed))
            worlds = [game.view(game.turn).sample_game(rng) for rng in range(5)]
            for world in worlds:
                self._finish(world, seed)
            if any(self._state(world) != self._state(worlds[0]) for world in worlds):
                return
        _CHECKS.fail("every sample of a view played its round out in the same way")

    def test_each_seat_has_a_payoff(self) -> None:
        payoffs, rounds_ended = set(), 0
        for seed in range(_MOST_DEALS):
            game, chooser = self.new_game(rng=seed), random.Random(seed)
            self.deal(game)
            for _ in range(_MOST_ACTIONS):
                if game.turn is not None:
                    game.play((self._by_bot if seed % 2 else self._at_random)(game, chooser))
            _equal(len(game.payoffs), self.seats)
            payoffs.add(tuple(map(float, game.payoffs)))
            rounds_ended += game.turn is None
            if seed >= 7 and (len(payoffs) > 1 or not rounds_ended):
                return
        _CHECKS.fail("every round had the same payoffs")

    def test_a_search_picks_a_legal_action(self) -> None:
        for game in self._some_turns(18, about=3)[:-1]:
            trial = copy.deepcopy(game)
            self._finish(trial, most=10 * _MOST_ACTIONS)
            if trial.turn is not None:
                return  # A search plays rounds to their end.
            _CHECKS.assertIn(SearchBot(4, rng=1)(game.view(game.turn)), game.legal_actions)
