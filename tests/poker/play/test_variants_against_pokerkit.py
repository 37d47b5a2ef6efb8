"""Random hands of each variant of PHH, written by one engine and played by the other."""

import random
import warnings

import pokerkit
import pytest
from pokerkit import Automation

from deckkit import poker

UNIT = 5040  # So that no pot, or half of one, has odd chips.
PRESET_OF_CODE = {
    "NT": "holdem", "NS": "short-deck", "PO": "omaha", "FO/8": "omaha-8", "F7S": "stud",
    "F7S/8": "stud-8", "FR": "razz", "N2L1D": "single-draw", "F2L3D": "triple-draw", "FB": "badugi",
    "FT": "holdem",
}  # fmt: skip
AUTOMATIC = (
    Automation.ANTE_POSTING, Automation.BET_COLLECTION, Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.HOLE_CARDS_SHOWING_OR_MUCKING, Automation.HAND_KILLING, Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING, Automation.RUNOUT_COUNT_SELECTION,
)  # fmt: skip


def rules_of(code):
    rules = poker.Rules.preset(PRESET_OF_CODE[code])
    if rules.variant.has_bring_in:
        return rules.replace(ante=UNIT, bring_in=2 * UNIT, min_bet=4 * UNIT)
    limit = "fixed-limit" if code == "FT" else rules.limit
    return rules.replace(blinds=(2 * UNIT, 4 * UNIT), limit=limit)


def played_at_a_table(code, seed):
    """Play at random, but never into one of the rules on which the two engines differ.

    PokerKit lets a short all-in reopen the betting, does not call a short blind or bring-in in
    full, and burns cards, so that its deck runs out sooner.
    """
    chooser = random.Random(seed)
    rules = rules_of(code)
    players = chooser.randint(2, 3 if "3D" in code or code == "FB" else 4 if "D" in code else 6)
    stacks = [UNIT * chooser.choice([chooser.randint(5, 30), 200]) for _ in range(players)]
    table = poker.Table(rules, stacks, rng=seed)
    table.deal()
    street_with_all_in = None
    while table.turn is not None:
        legal, view = table.legal_actions, table.view(table.turn)
        choices = [draw for draw in legal.draws if len(draw.cards) < 4] or [poker.Call()] * 4
        if legal.can_fold:
            choices.append(poker.Fold())
        if legal.min_raise_to and view.street != street_with_all_in:
            choices += [poker.RaiseTo(legal.min_raise_to), poker.RaiseTo(legal.max_raise_to)]
        table.play(chooser.choice(choices))
        if any(
            getattr(event, "all_in", False) and event.street == view.street
            for event in table.events
        ):
            street_with_all_in = view.street
    return table


def played_by_pokerkit(code, seed):
    """Return the text of a random hand and its last state."""
    chooser = random.Random(seed)
    rules = rules_of(code)
    game_type = pokerkit.HandHistory.game_types[code]
    forced = (UNIT, 2 * UNIT) if rules.bring_in else (0, rules.blinds)
    bets = (4 * UNIT, 8 * UNIT) if code.startswith("F") else (4 * UNIT,)
    game = game_type(AUTOMATIC, True, *forced, *bets)
    players = chooser.randint(2, 6)
    state = game(
        [UNIT * chooser.choice([chooser.randint(5, 30), 200]) for _ in range(players)], players
    )
    while state.status:
        roll = chooser.random()
        if state.can_burn_card():
            state.burn_card(chooser.choice(sorted(state.get_dealable_cards(1), key=repr)))
        elif state.can_deal_hole():
            state.deal_hole([chooser.choice(sorted(state.get_dealable_cards(1), key=repr))])
        elif state.can_deal_board():
            state.deal_board([chooser.choice(sorted(state.get_dealable_cards(1), key=repr))])
        elif state.can_stand_pat_or_discard():
            held = state.hole_cards[state.stand_patter_or_discarder_index]
            state.stand_pat_or_discard(chooser.sample(held, chooser.randint(0, len(held))))
        elif roll > 0.7 and state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to()
        elif state.can_post_bring_in():
            state.post_bring_in()
        elif roll < 0.15 and state.can_fold():
            state.fold()
        else:
            state.check_or_call()
    history = pokerkit.HandHistory.from_game_state(game, state, ante_trimming_status=True)
    return history.dumps(), state


def has_a_side_pot_without_a_low(replay):
    """PokerKit then splits half of that pot between hands that do not qualify for low."""
    with_low = {event.pot for event in replay.events if type(event) is poker.Won and event.low}
    contested = {number for number, (_, seats) in enumerate(replay.pots) if len(seats) > 1}
    return bool(with_low and contested - with_low)


some_and_thousands = pytest.mark.parametrize(
    "seeds",
    [range(25), pytest.param(range(25, 2025), marks=pytest.mark.slow)],
    ids=["some", "thousands"],
)


@some_and_thousands
@pytest.mark.parametrize("code", PRESET_OF_CODE)
def test_pokerkit_plays_our_hands_to_the_same_stacks(code, seeds):
    for seed in seeds:
        table = played_at_a_table(code, seed)
        history = table.history()
        assert history.variant == code
        replay = poker.parse_phh(history.to_phh())[0].replay(strict=True)
        assert replay.stacks == table.stacks, seed
        with warnings.catch_warnings(action="ignore"):
            *_, final = pokerkit.HandHistory.loads(history.to_phh())
        assert tuple(final.stacks) == table.stacks or has_a_side_pot_without_a_low(replay), seed


@some_and_thousands
@pytest.mark.parametrize("code", PRESET_OF_CODE)
def test_we_play_pokerkits_hands_to_the_same_stacks(code, seeds):
    for seed in seeds:
        with warnings.catch_warnings(action="ignore"):
            text, state = played_by_pokerkit(code, seed)
        replay = poker.parse_phh(text)[0].replay()
        assert list(replay.stacks) == state.stacks or has_a_side_pot_without_a_low(replay), seed
