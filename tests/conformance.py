"""What every game must do. A game's tests subclass Conformance and fill in the four hooks."""

import copy
import io
import json
import pickle
import random

import attrs
import pytest

from deckkit import (
    ArgumentError,
    Card,
    Cards,
    Deck,
    FormatError,
    IllegalActionError,
    RandomStream,
    dumps,
    loads,
    play_bots,
    to_plain,
)
from tests.saves.forging import forgeries

ROUNDS = 6


def objects_in(value, apart_from=()):
    """Return everything that pickling would reach, without going into the objects apart_from."""
    found = []

    class Collector(pickle.Pickler):
        def persistent_id(self, item):
            if any(item is skipped for skipped in apart_from):
                return "skipped"
            found.append(item)
            return None

    Collector(io.BytesIO()).dump(value)
    return found


def cards_told_to(game, seat):
    """Return every card that is named anywhere in a seat's view or in the public events."""
    view = game.view(seat)
    cards = set()
    for item in objects_in([view, view.events, game.events], apart_from=[view.rules]):
        if isinstance(item, Card):
            cards.add(item)
        elif isinstance(item, Cards):
            cards.update(item)
    return cards


class Conformance:
    seats: int
    types = ()
    """The classes that loading the game must admit."""

    def new_game(self, **source):
        """Make a game from rng= or deck=."""
        raise NotImplementedError

    def deal(self, game):
        raise NotImplementedError

    def change_secrets(self, game, seat):
        """Rearrange the cards that the seat (or a spectator) may not know. Leave the log alone."""
        raise NotImplementedError

    def cards_in_sight(self, game, seat):
        """Return the cards that the seat (or a spectator) holds or has seen face up this round.

        Read them from the game's state, not from its views or events, which are under test.
        """
        raise NotImplementedError

    def choose(self, actions, chooser):
        return chooser.choice(list(actions))

    def turns(self, seed, rounds=ROUNDS):
        """Yield a game at each turn of some random play, with the action that comes next."""
        game = self.new_game(rng=seed)
        chooser = random.Random(seed)
        for _ in range(rounds):
            self.deal(game)
            while game.turn is not None:
                action = self.choose(game.legal_actions, chooser)
                yield game, action
                game.play(action)

    def state(self, game):
        views = [game.view(seat) for seat in (None, *range(self.seats))]
        return game.turn, tuple(game.legal_actions), game.events, views

    def leaked_cards(self, seed):
        """Play at random, and return the cards that anyone was told of without having seen them."""
        game = self.new_game(rng=seed)
        chooser = random.Random(seed)
        leaked = set()
        for _ in range(2):
            self.deal(game)
            seen_by = {seat: set() for seat in (None, *range(self.seats))}
            while True:
                for seat, seen in seen_by.items():
                    seen.update(self.cards_in_sight(game, seat))
                    leaked |= cards_told_to(game, seat) - seen
                if game.turn is None:
                    break
                game.play(self.choose(game.legal_actions, chooser))
        return leaked

    def test_between_rounds_no_one_acts(self):
        *_, (finished, action) = self.turns(1)
        for game in (self.new_game(rng=1), finished):
            assert game.turn is None
            assert len(game.legal_actions) == 0
            with pytest.raises(IllegalActionError):
                game.play(action)

    def test_legal_actions_are_a_collection_with_text_forms(self):
        chooser = random.Random(2)
        for game, _ in self.turns(2, rounds=2):
            actions = list(game.legal_actions)
            assert actions
            assert len(set(actions)) == len(game.legal_actions)
            for action in chooser.sample(actions, min(3, len(actions))):
                assert action in game.legal_actions
                by_value = copy.deepcopy(game)
                by_text = copy.deepcopy(game)
                by_value.play(action)
                by_text.play(str(action))
                assert self.state(by_value) == self.state(by_text)

    def test_a_refusal_names_what_is_legal_and_changes_nothing(self):
        earlier = {}
        for game, action in self.turns(3):
            before = self.state(game)
            illegal = [other for other in earlier if other not in game.legal_actions][-4:]
            for wrong in [*illegal, "nonsense", "", None, 1.5, []]:
                with pytest.raises(IllegalActionError, match="choose"):
                    game.play(wrong)
            with pytest.raises(IllegalActionError):
                self.deal(game)
            assert self.state(game) == before
            earlier[action] = None

    def sampled_turns(self, seed, about):
        """List copies of a game at about so many turns of two rounds, and when they are over."""
        step = 1 + sum(1 for _ in self.turns(seed, rounds=2)) // about
        copies = []
        for index, (game, _) in enumerate(self.turns(seed, rounds=2)):
            if index % step == 0:
                copies.append(copy.deepcopy(game))
        return [*copies, game]

    def play_on(self, game):
        """Finish the round at random and deal the next, and return the state after each."""
        chooser = random.Random(0)
        while game.turn is not None:
            game.play(self.choose(game.legal_actions, chooser))
        finished = self.state(game)
        self.deal(game)
        return finished, self.state(game)

    def reloaded(self, game):
        return loads(dumps(game), types=self.types)

    @pytest.mark.parametrize("way", ["copy", "deepcopy", "pickle", "save"])
    def test_a_copy_goes_on_identically_and_independently(self, way):
        clone = {
            "copy": copy.copy,
            "deepcopy": copy.deepcopy,
            "pickle": lambda game: pickle.loads(pickle.dumps(game)),
            "save": self.reloaded,
        }[way]
        for game in [self.new_game(rng=4), *self.sampled_turns(4, about=12)]:
            before = self.state(game)
            twin = clone(game)
            assert self.state(twin) == before
            twins_future = self.play_on(twin)
            assert self.state(game) == before
            assert twins_future == self.play_on(game)

    def test_a_loaded_game_saves_as_the_same_text(self):
        for game in self.sampled_turns(10, about=4):
            assert dumps(self.reloaded(game)) == dumps(game)
            assert self.reloaded(game).game_id == game.game_id

    def test_a_save_does_not_grow_with_the_rounds(self):
        game = self.new_game(rng=11)
        self.deal(game)
        sizes = []
        for _ in range(ROUNDS - 1):
            self.play_on(game)
            sizes.append(len(dumps(game)))
        assert max(sizes) < 1.2 * sizes[0]

    def test_a_forged_save_is_refused_or_is_a_sound_game(self):
        *_, game, _ = self.sampled_turns(12, about=4)
        refused = 0
        for text in forgeries(dumps(game), count=60, seed=12):
            try:
                forged = loads(text, types=self.types, expect=type(game))
            except FormatError:
                refused += 1
            else:
                assert dumps(self.reloaded(forged)) == dumps(forged)
                assert bool(forged.legal_actions) == (forged.turn is not None)
        assert refused > 30

    @pytest.mark.parametrize("is_reloaded", [False, True])
    def test_undo_goes_back_through_the_round_and_no_further(self, is_reloaded):
        game = self.new_game(rng=13)
        chooser = random.Random(13)
        assert not game.can_undo
        self.play_on(game)
        self.play_on(game)
        steps = []
        while game.turn is not None:
            action = self.choose(game.legal_actions, chooser)
            steps.append((self.state(game), action))
            game.play(action)
        finished = dumps(game)
        if is_reloaded:
            game = self.reloaded(game)
        assert steps
        for state, _ in reversed(steps):
            assert game.can_undo
            game.undo()
            assert self.state(game) == state
        assert not game.can_undo
        with pytest.raises(IllegalActionError, match="undo"):
            game.undo()
        for _, action in steps:
            game.play(action)
        assert dumps(game) == finished

    def test_views_events_and_actions_are_ready_for_json(self):
        for game in self.sampled_turns(14, about=6):
            actions = list(game.legal_actions[:3])
            for value in (game.view(game.turn), game.events, actions):
                plain = to_plain(value)
                assert json.loads(json.dumps(plain, allow_nan=False)) == plain
            assert all("type" in event for event in to_plain(game.events))
            for action, plain in zip(actions, to_plain(actions), strict=True):
                assert str(plain["text"] if isinstance(plain, dict) else plain) == str(action)
            with pytest.raises(ArgumentError, match="secrets"):
                to_plain(game)

    def test_a_game_id_replays(self):
        first, again, other = ([game.events for game, _ in self.turns(seed)] for seed in (5, 5, 6))
        assert first == again
        assert first != other
        game = self.new_game()
        twin = self.new_game(rng=game.game_id)
        self.deal(game)
        self.deal(twin)
        assert self.state(game) == self.state(twin)

    def test_views_are_frozen_snapshots(self):
        kept = []
        for game, _ in self.turns(7, rounds=2):
            view = game.view(game.turn)
            assert tuple(view.legal_actions) == tuple(game.legal_actions)
            assert view.turn == game.turn
            assert view.rules == game.rules
            assert not game.view(None).legal_actions
            others = [seat for seat in range(self.seats) if seat != game.turn]
            assert not any(game.view(seat).legal_actions for seat in others[:1])
            assert game.view(None).events == game.events
            assert all(attrs.has(type(event)) for event in view.events)
            with pytest.raises(AttributeError):
                view.turn = 0
            kept.append((view, copy.deepcopy(view)))
        assert all(view == as_it_was for view, as_it_was in kept)

    def test_views_hold_no_secret(self):
        game_id = 2**100 + 8
        for game, _ in self.turns(game_id, rounds=3):
            for seat in (None, game.turn):
                twin = copy.deepcopy(game)
                self.change_secrets(twin, seat)
                assert twin.view(seat) == game.view(seat)
                assert twin.events == game.events
                assert repr(twin) == repr(game)
                reachable = objects_in(game.view(seat))
                assert not any(
                    isinstance(item, Deck | RandomStream | type(game)) for item in reachable
                )
                assert not any(type(item) is int and item == game_id for item in reachable)

    def test_no_one_is_told_of_a_card_that_they_have_not_seen(self):
        assert self.leaked_cards(seed=8) == set()

    def test_bad_seats_and_sources_are_refused(self):
        for seat in (-1, self.seats, "0", 0.0):
            with pytest.raises(ArgumentError, match="seat"):
                self.new_game(rng=1).view(seat)
        with pytest.raises(ArgumentError, match="not both"):
            self.new_game(rng=1, deck=Deck())

    def test_bots_play_until_a_person_must(self):
        chooser = random.Random(9)

        def bot(view):
            return self.choose(view.legal_actions, chooser)

        game, _ = next(self.turns(9))
        person = game.turn
        play_bots(game, [None if seat == person else bot for seat in range(self.seats)])
        assert game.turn == person
        play_bots(game, bot)
        assert game.turn is None
