import json

import pytest

from deckkit import FormatError, Saved, dumps, loads, solitaire, to_plain
from tests.solitaire.deals import SCRIPTED, WINNING_SCRIPT, dealt, played


def test_a_won_game_loads_and_undoes_back_to_its_deal():
    game = played(dealt(SCRIPTED), WINNING_SCRIPT)
    loaded = loads(dumps(game))
    assert loaded.view(0) == game.view(0)
    while loaded.can_undo:
        loaded.undo()
    assert loaded.view(0) == dealt(SCRIPTED).view(0)


@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_a_loaded_game_deals_what_the_original_does(rounds):
    game = solitaire.Klondike(solitaire.KlondikeRules(draw=3, passes=2), rng=7)
    for _ in range(rounds):
        game.deal()
        played(game, ["draw", "give up"])
    loaded = loads(dumps(game))
    game.deal()
    loaded.deal()
    assert loaded.view(0) == game.view(0)
    assert loaded.game_id == 7


def test_an_illegal_action_does_not_load():
    fields = dealt(SCRIPTED).to_saved() | {"actions": ["draw", "Kc to foundation"]}
    with pytest.raises(FormatError, match="Kc to foundation"):
        solitaire.Klondike.from_saved(Saved(fields))


def test_an_edited_save_is_refused():
    text = dumps(played(dealt(SCRIPTED), ["draw"]))
    with pytest.raises(FormatError):
        loads(text.replace('["draw"]', '["give up"]'))


def test_views_events_and_actions_can_be_saved_and_made_plain():
    game = played(dealt(SCRIPTED), ["draw"] * 25 + WINNING_SCRIPT[:-1])
    in_play = game.view(0)
    game.play(WINNING_SCRIPT[-1])
    for view in (in_play, game.view(0)):
        assert loads(dumps(view)) == view
        assert json.loads(json.dumps(to_plain(view))) == to_plain(view)


def test_plain_actions_can_be_told_apart():
    assert to_plain(solitaire.Draw()) != to_plain(solitaire.GiveUp())
