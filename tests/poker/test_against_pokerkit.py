"""Random hands, step for step beside PokerKit."""

import random
import warnings

import pokerkit
import pytest
from pokerkit import Automation

from deckkit import poker

# Amounts are multiples of this, so that no pot has odd chips, which PokerKit gives to one winner.
UNIT = 2520
AUTOMATIC = (
    Automation.ANTE_POSTING, Automation.BET_COLLECTION, Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.HOLE_CARDS_SHOWING_OR_MUCKING, Automation.HAND_KILLING, Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING, Automation.RUNOUT_COUNT_SELECTION,
)  # fmt: skip
GAMES = [
    ("holdem", "no-limit", pokerkit.NoLimitTexasHoldem, (2 * UNIT,)),
    ("holdem", "fixed-limit", pokerkit.FixedLimitTexasHoldem, (2 * UNIT, 4 * UNIT)),
    ("omaha", "pot-limit", pokerkit.PotLimitOmahaHoldem, (2 * UNIT,)),
]


def text(cards):
    return str(cards).replace(" ", "")


def raises_this_round(table):
    raises = []
    for event in table.events:
        if isinstance(event, poker.BoardDealt):
            raises = []
        elif isinstance(event, poker.Acted) and isinstance(event.action, poker.RaiseTo):
            raises.append(event)
    return raises


def has_short_all_in(table, raises):
    rules, street = table.rules, table.view(None).street
    level = 0 if street else max(rules.blinds + rules.straddles[: len(table.stacks) - 2])
    full = rules.blinds[1] * (2 if rules.limit == "fixed-limit" and street > 1 else 1)
    for event in raises:
        if event.action.amount - level < full:
            return True
        full, level = event.action.amount - level, event.action.amount
    return False


def exemption(table):
    """The usual rule that PokerKit departs from in this spot, if there is one."""
    rules, raises, first_round = table.rules, raises_this_round(table), not table.view(None).street
    if has_short_all_in(table, raises):
        return "a short all-in reopens no betting and counts for no cap"
    if rules.limit == "fixed-limit" and first_round and len(raises) + len(rules.straddles) >= 3:
        return "one cap on every street"
    if first_round and rules.straddles:
        return "the least raise is a full straddle"
    if first_round and rules.big_blind_ante and rules.limit == "pot-limit":
        return "a big-blind ante is not in the first round's pot"
    return None


def play_both(seed):
    chooser = random.Random(seed)
    game, limit, peer, bets = chooser.choice(GAMES)
    players = chooser.randint(2, 9)
    extra = chooser.choice(
        [{}, {}, {"ante": UNIT}, {"big_blind_ante": 2 * UNIT}, {"straddles": [4 * UNIT]}]
    )
    rules = poker.Rules(game=game, limit=limit, blinds=(UNIT, 2 * UNIT), **extra)
    stacks = [
        UNIT * chooser.choice([chooser.randint(1, 15), chooser.randint(4, 120)])
        for _ in range(players)
    ]
    # A short blind is still called in full, which PokerKit does not do.
    stacks[:3] = [max(stack, 4 * UNIT) for stack in stacks[:3]]
    table = poker.Table(rules, stacks, rng=seed)
    table.deal()
    antes = [rules.ante + rules.big_blind_ante * (place == 1) for place in range(players)]
    blinds = (rules.blinds + rules.straddles)[:players]
    state = peer.create_state(
        AUTOMATIC, not rules.big_blind_ante, antes, blinds, *bets, stacks, players
    )
    for seat in range(players):
        state.deal_hole(text(table.view(seat).cards))

    compared = 0
    while state.status:
        if state.can_burn_card():
            state.burn_card("??")
            shown = len(state.board_cards)
            state.deal_board(text(table.view(None).board[shown : max(3, shown + 1)]))
            continue
        if table.turn is None or state.actor_index != table.turn:
            # PokerKit asks the last player with chips to check, with no one left to bet against.
            assert (state.checking_or_calling_amount, state.can_complete_bet_or_raise_to()) == (
                0,
                False,
            )
            state.check_or_call()
            continue
        legal = table.legal_actions
        assert (legal.to_call, legal.can_fold) == (
            state.checking_or_calling_amount,
            state.can_fold(),
        )
        theirs = (
            state.min_completion_betting_or_raising_to_amount,
            state.max_completion_betting_or_raising_to_amount,
        )
        compared += 1
        if theirs != (legal.min_raise_to, legal.max_raise_to):
            assert exemption(table), (seed, theirs, legal)
            compared -= 1
        choices = ["call"] * 3 + ["fold"] * legal.can_fold
        if legal.min_raise_to and theirs[0]:
            least, most = max(legal.min_raise_to, theirs[0]), min(legal.max_raise_to, theirs[1])
            choices += (
                [least, most, chooser.randrange(least, most + 1, UNIT)][: chooser.randint(1, 3)]
                if least <= most
                else []
            )
        choice = chooser.choice(choices)
        if isinstance(choice, int):
            table.play(poker.RaiseTo(choice))
            state.complete_bet_or_raise_to(choice)
        else:
            table.play(choice)
            state.fold() if choice == "fold" else state.check_or_call()
    assert (table.turn, list(table.stacks)) == (None, state.stacks), seed
    return table, compared


@pytest.mark.parametrize(
    "seeds",
    [range(150), pytest.param(range(150, 4000), marks=pytest.mark.slow)],
    ids=["some", "thousands"],
)
def test_random_hands_agree_and_pokerkit_replays_their_histories(seeds):
    compared = decisions = 0
    for seed in seeds:
        table, same = play_both(seed)
        compared += same
        decisions += sum(isinstance(event, poker.Acted) for event in table.events)
        written = table.history().to_phh()
        assert poker.parse_phh(written)[0].replay().stacks == table.stacks
        with warnings.catch_warnings(action="ignore"):
            *_, final = pokerkit.HandHistory.loads(written)
        assert tuple(final.stacks) == table.stacks, seed
    assert compared > 0.9 * decisions
