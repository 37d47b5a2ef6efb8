"""The vector environments, held to the single ones step for step."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from deckkit import ArgumentError, Cards, Deck, IllegalActionError, RulesError, envs, poker
from deckkit import blackjack as bj
from deckkit.blackjack import _coding as blackjack_coding
from deckkit.blackjack._simulation.encoding import symbols_for
from deckkit.blackjack._simulation.job import fits_the_tables
from deckkit.blackjack._vector import ManyShoes
from deckkit.cards import from_codes
from deckkit.poker import _coding as poker_coding
from tests.blackjack.strategies import any_rules
from tests.sampling import given_some

gymnasium = pytest.importorskip("gymnasium")
GAMES = 6


def random_actions(random, masks, weights=1):
    return (random.random(masks.shape) * weights * masks).argmax(axis=1)


def run(env, steps, choose):
    """Return each step's observations, info, actions, rewards, ends and the info that followed."""
    observations, info = env.reset(seed=1)
    record = []
    for _ in range(steps):
        actions, state = choose(info["action_mask"]), env.state()
        after, rewards, is_over, is_cut_short, next_info = env.step(actions)
        assert not is_cut_short.any()
        assert after in env.observation_space
        record.append((observations, info, state, actions, rewards, is_over, next_info))
        observations, info = after, next_info
    return record


class GivenDeals(Deck):
    """A deck whose shuffles put given cards on top."""

    def shuffle(self):
        top = from_codes(self.deals.pop(0).tobytes())
        self.arrange(top + (self.cards - top), Cards())
        return self


PINEAPPLE_WITHOUT_DISCARD = poker.Variant(
    "three", [poker.Street(down=3), poker.Street(board=4), poker.Street(), poker.Street(board=1)]
)
FIVE_DOWN = poker.Variant("five down", [poker.Street(down=5)])


@st.composite
def poker_games(draw):
    def one_of(*choices):
        return draw(st.sampled_from(choices))

    game = one_of(
        {},
        {},
        {"game": "omaha"},
        {"game": "omaha", "omaha_cards": 5, "low": poker.EIGHT_OR_BETTER},
        {"ranking": poker.SHORT_DECK},
        {"ranking": poker.DEUCE_TO_SEVEN},
        {"ranking": poker.Wild(ranks="2", jokers=2)},
        {"game": PINEAPPLE_WITHOUT_DISCARD, "low": poker.EIGHT_OR_BETTER},
        {"game": FIVE_DOWN},
    )
    stakes = one_of(
        {},
        {"blinds": (2, 5), "ante": 1},
        {"blinds": (3, 3), "big_blind_ante": 4},
        {"blinds": (0, 0), "ante": 2},
        {"blinds": (0, 4), "min_bet": 6, "big_bet": 9},
        {"straddles": (4, 9)},
    )
    rules = poker.Rules(
        **game,
        **stakes,
        limit=one_of("no-limit", "pot-limit", "fixed-limit"),
        cap=one_of(4, 2, None),
        half_bet_reopens=draw(st.booleans()),
    )
    stack = st.sampled_from([range(1, 6), range(1, 30), range(5, 120, 3), 17, 200])
    stacks = draw(st.lists(stack, min_size=2, max_size=one_of(2, 4, 9)))
    return {"rules": rules, "stacks": stacks, "bets": one_of((0.5, 1), (), (0, 0.33, 2.5))}


@given_some(25, 600, poker_games(), st.integers(0, 99))
def test_poker_equals_the_single_environment(setting, seed):
    env = envs.vector_env("poker", GAMES, **setting)
    games, deals, stacks = env._games, defaultdict(list), defaultdict(list)
    new_cards = games._new_cards

    def recorded_cards(rows):
        cards = new_cards(rows)
        for game, deal in zip(rows, cards, strict=True):
            deals[game].append(deal)
            by_seat = np.roll(games._starting_stacks[:, game], games._first_seat[game])
            stacks[game].append(by_seat.tolist())
        return cards

    games._new_cards = recorded_cards
    random = np.random.default_rng(seed)
    weights = np.array([0.5, 1.6, *[1] * len(setting["bets"]), 0.7])
    record = run(env, 60, lambda masks: random_actions(random, masks, weights))

    for game in range(GAMES):
        deck = GivenDeals(setting["rules"].ranking.pack)
        deck.deals = deals[game]
        single = envs.pettingzoo_env("poker", **setting)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(poker_coding, "Table", table_with(deck))
            single.reset(options={"stacks": stacks[game].pop(0)})
        for observations, info, state, actions, rewards, is_over, _ in record:
            assert single.agent_selection == f"player_{info['seat'][game]}"
            seen = single.observe(single.agent_selection)
            assert info["action_mask"][game].tolist() == seen["action_mask"].tolist()
            assert observations[game].tolist() == seen["observation"].tolist()
            assert state[game].tolist() == single.state().tolist()
            single.step(int(actions[game]))
            assert rewards[game].tolist() == list(single.rewards.values())
            assert is_over[game] == single.terminations["player_0"]
            if is_over[game]:
                single.reset(options={"stacks": stacks[game].pop(0)})


def table_with(deck):
    return lambda rules, stacks, rng=None: poker.Table(rules, stacks, deck=deck)


@given_some(8, 300, any_rules, st.integers(0, 99))
def test_blackjack_equals_the_single_environment(rules, seed):
    assume(fits_the_tables(rules, None))
    env = envs.vector_env("blackjack", GAMES, rules=rules)
    shoes, dealt, kinds = env._games._shoes, defaultdict(list), symbols_for(rules, None).kinds
    draw = shoes.draw

    def recorded_draw(rows):
        symbols = draw(rows)
        for game, symbol in zip(rows, symbols, strict=True):
            dealt[game].append(kinds[symbol].code)
        return symbols

    shoes.draw = recorded_draw
    random = np.random.default_rng(seed)
    weights = np.array([1.5, 1, 1, 9, 0.7, 1, 1])
    record = run(env, 150, lambda masks: random_actions(random, masks + 0.15, weights))

    for game in range(GAMES):
        deck = Deck.stacked(from_codes(bytes(dealt[game])))
        single = envs.gymnasium_env("blackjack", rules=rules)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(blackjack_coding, "Table", blackjack_table_with(deck))
            seen, own_info = single.reset()
        for observations, info, _, actions, rewards, is_over, next_info in record:
            assert observations[game].tolist() == seen.tolist()
            assert info["action_mask"][game].tolist() == own_info["action_mask"].tolist()
            seen, reward, has_ended, _, own_info = single.step(int(actions[game]))
            assert (rewards[game], is_over[game]) == (reward, has_ended)
            assert next_info["illegal_action"][game] == own_info["illegal_action"]
            if has_ended:
                assert next_info["final_obs"][game].tolist() == seen.tolist()
                seen, own_info = single.reset()


def blackjack_table_with(deck):
    return lambda rules, players, rng: bj.Table(rules, players, deck=deck)


def one_shoe(rules):
    shoes = ManyShoes(rules, symbols_for(rules, None), 1)
    shoes.renew(np.random.default_rng(1))

    def round_of(cards):
        shoes.start_rounds(np.array([0]))
        return Counter(int(shoes.draw(np.array([0]))[0]) for _ in range(cards))

    return shoes, round_of


def test_a_shoe_is_dealt_down_refilled_from_its_discards_and_then_shuffled():
    full = Counter(dict.fromkeys(range(9), 4) | {9: 16})
    shoes, round_of = one_shoe(bj.Rules(decks=1, penetration=0.5))
    assert round_of(25) + round_of(27) == full
    round_of(26)
    assert round_of(52) == full  # The cut card has come out.
    round_of(10)
    assert round_of(52) == full  # Ten of these are the discards.
    assert not shoes.is_void[0]
    round_of(53)
    assert shoes.is_void[0]


def test_blackjack_by_the_chart_has_the_exact_value():
    rules = bj.Rules(decks=1, penetration=0, max_split_hands=1, double_on="none", insurance=False)
    chart = bj.basic_strategy(rules)
    stands = np.ones((32, 2, 11), int)
    for total, soft, upcard in np.ndindex(21, 2, 10):
        if total >= (13 if soft else 5):
            stands[total, soft, upcard + 1] = (
                chart[f"soft {total}" if soft else f"{total}", "A23456789T"[upcard]] == "S"
            )
        else:
            stands[total, soft, upcard + 1] = 0
    env = envs.vector_env("blackjack", 4096, rules=rules)
    observations, _ = env.reset(seed=1)
    won = rounds = 0
    for _ in range(400):
        observations, rewards, is_over, _, _ = env.step(stands[tuple(observations.T[:3])])
        won, rounds = won + rewards.sum(), rounds + is_over.sum()
    assert abs(won / rounds + bj.house_edge(rules, strategy=chart)) < 4 / rounds**0.5


@pytest.mark.parametrize("game", ["poker", "blackjack"])
def test_a_seed_repeats_and_a_bad_step_changes_nothing(game):
    def rewards_of(env, disturb):
        random = np.random.default_rng(1)

        def choose(masks):
            for wrong in ([1], [1.0] * 8, [9] * 8, [-1] * 8) if disturb else ():
                with pytest.raises(ArgumentError):
                    env.step(wrong)
            return random_actions(random, masks)

        return [step[4].tolist() for step in run(env, 20, choose)]

    env = envs.vector_env(game, 8)
    with pytest.raises(IllegalActionError, match="reset first"):
        env.step([1] * 8)
    with pytest.raises(ArgumentError, match="one seed"):
        env.reset(seed=[1] * 8)
    assert rewards_of(env, disturb=False) == rewards_of(env, disturb=True)


def test_a_masked_poker_action_names_its_game():
    env = envs.vector_env("poker", 2)
    env.reset(seed=1)
    env.step([1, 1])
    with pytest.raises(IllegalActionError, match=r"action 0 is masked in game 1: choose from \[1"):
        env.step([1, 0])


@pytest.mark.parametrize(
    ("game", "options", "error", "cause"),
    [
        (
            "poker",
            {"rules": poker.Rules.preset("stud")},
            RulesError,
            "stud with cards dealt face up",
        ),
        ("poker", {"rules": poker.Rules.preset("draw")}, RulesError, "with draws"),
        ("poker", {"stacks": [9] * 10}, RulesError, "more than 9 seats"),
        ("poker", {"stacks": [range(9), 9]}, ArgumentError, "some chips"),
        ("poker", {"stacks": [range(9, 9), 9]}, ArgumentError, "empty"),
        ("poker", {"stacks": range(40, 401)}, ArgumentError, "for the second"),
        ("blackjack", {"stacks": [9, 9]}, ArgumentError, "takes no stacks"),
        ("hearts", {}, ArgumentError, "plays poker and blackjack"),
    ],
)
def test_what_it_cannot_play_is_refused_by_name(game, options, error, cause):
    with pytest.raises(error, match=cause):
        envs.vector_env(game, 4, **options)


def test_stacks_vary_by_episode_and_repeat_with_the_seed():
    env = envs.pettingzoo_env("poker", stacks=[range(20, 41, 10), 50])

    def first_seats_stacks():
        env.reset(seed=1)
        for _ in range(30):
            seat = env.view("player_0").seats[0]
            yield seat.chips + seat.bet
            env.reset()

    stacks = list(first_seats_stacks())
    assert set(stacks) == {20, 30, 40}
    assert stacks == list(first_seats_stacks())
    assert env.state() in env.state_space


def test_gymnasium_makes_them_by_id_and_its_wrappers_fit():
    single = gymnasium.make("deckkit/Blackjack-v0", rules=bj.Rules(decks=1))
    assert single.reset(seed=1)[0] in single.observation_space
    assert gymnasium.make("deckkit/Klondike-v0").action_space.n == 418
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        gymnasium.make_vec("deckkit/Blackjack-v0", 16)
    )
    assert type(env.unwrapped) is type(envs.vector_env("blackjack", 1))
    env.reset(seed=1)
    _, rewards, is_over, _, info = env.step(np.ones(16, int))
    assert info["episode"]["r"][is_over].tolist() == rewards[is_over].tolist()
