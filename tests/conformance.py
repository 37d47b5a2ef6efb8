"""What every game must do. A game's tests subclass Conformance and fill in the four hooks."""

import copy
import io
import pickle
import random

import attrs
import pytest

from deckkit import ArgumentError, Card, Cards, Deck, IllegalActionError, RandomStream, play_bots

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

    @pytest.mark.parametrize(
        "clone", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
    )
    def test_a_copy_goes_on_identically_and_independently(self, clone):
        def play_on(game):
            chooser = random.Random(0)
            while game.turn is not None:
                game.play(self.choose(game.legal_actions, chooser))
            self.deal(game)
            return self.state(game)

        for index, (game, _) in enumerate(self.turns(4, rounds=2)):
            if index % 3 == 0:
                before = self.state(game)
                assert play_on(clone(game)) == play_on(copy.deepcopy(game))
                assert self.state(game) == before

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
            assert not game.view((game.turn + 1) % self.seats).legal_actions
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
