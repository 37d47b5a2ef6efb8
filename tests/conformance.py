"""The public conformance suite, with the checks that need to look inside a game."""

import copy
import random

import attrs
import pytest

from deckkit import (
    ArgumentError,
    Deck,
    FormatError,
    IllegalActionError,
    dumps,
    loads,
    testing,
    to_plain,
)
from tests.core.saves.forging import forgeries


def cards_told_to(game, seat):
    """Return every card that is named anywhere in a seat's view or in the public events."""
    return testing._cards_named_in(game.view(seat)) | testing._cards_named_in(game.view(None))


class Conformance(testing.Conformance):
    def change_secrets(self, game, seat):
        """Rearrange the cards that the seat (or a spectator) may not know. Leave the log alone."""
        raise NotImplementedError

    def cards_in_sight(self, game, seat):
        """Return the cards that the seat (or a spectator) holds or has seen face up this round.

        Read them from the game's state, not from its views or events, which are under test.
        """
        raise NotImplementedError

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

    def test_a_forged_save_is_refused_or_is_a_sound_game(self):
        *_, game, _ = self._some_turns(12, about=4)
        refused = 0
        for text in forgeries(dumps(game), count=60, seed=12):
            try:
                forged = loads(text, types=self.types, expect=type(game))
            except FormatError:
                refused += 1
            else:
                assert dumps(self._reloaded(forged)) == dumps(forged)
                assert bool(forged.legal_actions) == (forged.turn is not None)
        assert refused > 30

    def test_plain_events_have_their_type_and_plain_actions_their_text(self):
        for game in self._some_turns(14, about=6):
            actions = list(game.legal_actions[:3])
            assert all(attrs.has(type(event)) for event in game.view(game.turn).events)
            assert all("type" in event for event in to_plain(game.events))
            for action, plain in zip(actions, to_plain(actions), strict=True):
                assert str(plain["text"] if isinstance(plain, dict) else plain) == str(action)

    def test_views_hold_no_secret(self):
        game_id = 2**100 + 8
        for game, _ in self._turns(game_id, rounds=3):
            for seat in (None, game.turn):
                twin = copy.deepcopy(game)
                self.change_secrets(twin, seat)
                assert twin.view(seat) == game.view(seat)
                assert twin.events == game.events
                assert repr(twin) == repr(game)

    def test_no_one_is_told_of_a_card_that_they_have_not_seen(self):
        assert self.leaked_cards(seed=8) == set()

    def test_none_is_no_action(self):
        game, _ = next(self._turns(3))
        with pytest.raises(IllegalActionError, match="choose"):
            game.play(None)

    def test_two_sources_of_cards_are_refused(self):
        with pytest.raises(ArgumentError, match="not both"):
            self.new_game(rng=1, deck=Deck())

    def test_a_sampled_round_cannot_be_saved_but_the_next_can(self):
        game, _ = next(self._turns(19))
        world = game.view(game.turn).sample_game(1)
        with pytest.raises(ArgumentError, match="sampled"):
            dumps(world)
        self._play_on(world)
        assert self._state(self._reloaded(world)) == self._state(world)
