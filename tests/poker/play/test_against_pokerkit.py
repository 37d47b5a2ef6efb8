"""Random hands, step for step beside PokerKit."""

import random
import warnings

import pokerkit
import pytest
from pokerkit import Automation

from deckkit import Deck, FormatError, poker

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
    rules = table.rules
    street = table.view(None).street
    level = 0 if street else max(rules.blinds + rules.straddles[: len(table.stacks) - 2])
    full = rules.blinds[1] * (2 if rules.limit == "fixed-limit" and street > 1 else 1)
    for event in raises:
        if event.action.amount - level < full:
            return True
        full, level = event.action.amount - level, event.action.amount
    return False


def exemption(table):
    """The usual rule that PokerKit departs from at this turn, if there is one."""
    rules = table.rules
    raises = raises_this_round(table)
    first_round = not table.view(None).street
    if has_short_all_in(table, raises):
        return "a short all-in reopens no betting and counts for no cap"
    if rules.limit == "fixed-limit" and first_round and len(raises) + len(rules.straddles) >= 3:
        return "one cap on every street"
    if first_round and rules.straddles:
        return "the least raise is a full straddle"
    if first_round and rules.big_blind_ante and rules.limit == "pot-limit":
        return "a big-blind ante is not in the first round's pot"
    return None


def choose_for_both(legal, their_raises, chooser):
    """Return "call", "fold", or an amount to raise to that both engines allow."""
    choices = ["call"] * 3
    if legal.can_fold:
        choices.append("fold")
    their_least, their_most = their_raises
    if legal.min_raise_to and their_least:
        least = max(legal.min_raise_to, their_least)
        most = min(legal.max_raise_to, their_most)
        if least <= most:
            amounts = [least, most, chooser.randrange(least, most + 1, UNIT)]
            choices += amounts[: chooser.randint(1, 3)]
    return chooser.choice(choices)


def play_both(seed):
    """Play a hand in both engines. Return the table, and how many turns offered the same raises."""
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
    antes = [rules.ante] * players
    antes[1] += rules.big_blind_ante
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
            assert state.checking_or_calling_amount == 0
            assert state.can_complete_bet_or_raise_to() is False
            state.check_or_call()
            continue
        legal = table.legal_actions
        assert legal.to_call == state.checking_or_calling_amount
        assert legal.can_fold == state.can_fold()
        theirs = (
            state.min_completion_betting_or_raising_to_amount,
            state.max_completion_betting_or_raising_to_amount,
        )
        compared += 1
        if theirs != (legal.min_raise_to, legal.max_raise_to):
            assert exemption(table), (seed, theirs, legal)
            compared -= 1
        choice = choose_for_both(legal, theirs, chooser)
        if isinstance(choice, int):
            table.play(poker.RaiseTo(choice))
            state.complete_bet_or_raise_to(choice)
        else:
            table.play(choice)
            if choice == "fold":
                state.fold()
            else:
                state.check_or_call()
    assert table.turn is None, seed
    assert list(table.stacks) == state.stacks, seed
    return table, compared


@pytest.mark.parametrize(
    "seeds",
    [range(35), pytest.param(range(35, 4000), marks=pytest.mark.slow)],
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


def written_by_pokerkit(seed):
    """Return the text of a random hand and its last state."""
    chooser = random.Random(seed)
    *_, peer, bets = chooser.choice(GAMES)
    players = chooser.choice([2, 2, 3, 3, 4, 6, 9])
    blinds = chooser.choice([[1, 2], [1, 2], [1, 2, 4], [1, 2, 4, 8], [2, 2], [2, 1], [1, 2, 0, 4]])
    blinds = [UNIT * blind for blind in blinds + [0] * players][:players]
    antes = chooser.choice([0, 0, UNIT, {1: 2 * UNIT}])
    is_trimmed = antes == UNIT and chooser.random() < 0.5
    stacks = [UNIT * chooser.randint(1, chooser.choice([6, 20, 150])) for _ in range(players)]
    game = peer(AUTOMATIC, is_trimmed, antes, blinds, *bets)
    state = game(stacks, players)
    cards = iter(Deck(rng=seed).shuffle().take(52))
    while state.status:
        roll = chooser.random()
        if state.can_burn_card():
            state.burn_card("??")
        elif state.can_deal_hole():
            state.deal_hole(str(next(cards)))
        elif state.can_deal_board():
            state.deal_board(str(next(cards)))
        elif roll < 0.2 and state.can_fold():
            state.fold()
        elif roll > 0.6 and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            amount = chooser.choice([least, most, chooser.randrange(least, most + 1, UNIT)])
            state.complete_bet_or_raise_to(amount)
        else:
            state.check_or_call()
    history = pokerkit.HandHistory.from_game_state(
        game, state, compression_status=chooser.random() < 0.5, ante_trimming_status=is_trimmed
    )
    return history.dumps(), state


def has_short_blind_called_in_full(state, replay):
    """The one usual rule that moves chips otherwise than PokerKit, as no pot here has odd ones."""
    posted = max(map(state.get_effective_blind_or_straddle, state.player_indices))
    if posted == max(state.blinds_or_straddles):
        return False
    for event in replay.events:
        if isinstance(event, poker.Acted) and isinstance(event.action, poker.Call):
            return not any("short blind" in note for note in replay.notes)
    return False


@pytest.mark.parametrize(
    "seeds",
    [range(60), pytest.param(range(60, 2000), marks=pytest.mark.slow)],
    ids=["some", "thousands"],
)
def test_hands_that_pokerkit_wrote_replay_to_its_stacks(seeds):
    exempt = noted = 0
    for seed in seeds:
        written, state = written_by_pokerkit(seed)
        (history,) = poker.parse_phh(written)
        replay = history.replay()
        assert replay.finished, seed
        if list(replay.stacks) == state.stacks:
            assert list(replay.nets) == state.payoffs, seed
        else:
            assert has_short_blind_called_in_full(state, replay), seed
            exempt += 1
        if replay.notes:
            noted += 1
            with pytest.raises(FormatError):
                history.replay(strict=True)
        else:
            assert history.replay(strict=True) == replay, seed
    assert exempt < 0.05 * len(seeds)
    assert noted > 0.05 * len(seeds)
