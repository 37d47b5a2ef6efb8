"""Poker's rules in TOML and in words."""

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, FormatError, Rank, dumps, loads, poker, to_plain
from tests.poker.play.test_table import PINEAPPLE, any_preset

LOWS = [poker.ACE_TO_FIVE, poker.DEUCE_TO_SEVEN, poker.EIGHT_OR_BETTER]
LOWS.append(poker.CustomRanking(ace="low", lowest_wins=True, qualifier="9"))
HIGHS = [poker.HIGH, poker.SHORT_DECK, poker.ShortDeck(trips_beat_straight=True)]
chips = st.integers(1, 10**15)
any_ranking = st.sampled_from(HIGHS + LOWS) | st.builds(
    poker.Wild,
    ranks=st.lists(st.sampled_from(Rank)),
    cards=st.lists(st.integers(0, 51)),
    bug=st.booleans(),
    jokers=st.none() | st.integers(0, 8),
)


@st.composite
def any_rules(draw):
    big = draw(st.integers(0, 10**12))
    ante = draw(st.just(0) | chips if big else chips)
    ranking = draw(any_ranking)
    fields = {
        "game": draw(st.sampled_from(["holdem", "omaha", "draw", "triple-draw", PINEAPPLE])),
        "limit": draw(st.sampled_from(["no-limit", "pot-limit", "fixed-limit"])),
        "blinds": (draw(st.integers(0, big)), big),
        "straddles": [2 * big, 5 * big][: draw(st.integers(0, 2)) if big else 0],
        "ante": ante,
        "big_blind_ante": 0 if ante else draw(st.just(0) | chips),
        "min_bet": draw(st.none() | chips),
        "big_bet": draw(st.none() | chips),
        "cap": draw(st.none() | st.integers(1, 1000)),
        "ranking": ranking,
        "low": draw(st.sampled_from([None, *LOWS])) if ranking in HIGHS else None,
        "omaha_cards": draw(st.integers(4, 6)),
        "max_draw": draw(st.integers(0, 5)),
        "draw_four_to_ace": draw(st.booleans()),
        "bring_in": 0,
        "half_bet_reopens": draw(st.booleans()),
    }
    assert fields.keys() == attrs.fields_dict(poker.Rules).keys()
    return poker.Rules(**fields)


@given(any_rules() | any_preset)
def test_toml_round_trip(rules):
    assert poker.Rules.from_toml(rules.to_toml()) == rules


@given(any_rules() | any_preset)
def test_saved_round_trip(rules):
    assert loads(dumps(rules)) == rules


@given(any_ranking)
def test_a_saved_ranking_keeps_its_class_and_pack(ranking):
    loaded = loads(dumps(ranking))
    assert type(loaded) is type(ranking)
    assert loaded.pack == ranking.pack


def test_rules_have_a_plain_form_with_their_ranking():
    plain = to_plain(poker.Rules(ranking=poker.Wild(ranks="2")))
    assert plain["ranking"] == {"type": "Wild", "name": "wild", "ranks": "2"}


def test_format_1_keeps_opening():
    text = (
        'format = 1\nrules_for = "poker"\ngame = "draw"\nlimit = "fixed-limit"\nblinds = [5, 10]\n'
        'straddles = [20]\nante = 0\nbig_blind_ante = 10\nmin_bet = "none"\nbig_bet = 30\n'
        'cap = "none"\nranking = {name = "wild", ranks = "2", cards = "Jh Js", bug = true, '
        'jokers = 2}\nlow = "none"\nomaha_cards = 5\nmax_draw = 2\ndraw_four_to_ace = false\n'
    )
    wild = poker.Wild(ranks="2", cards="Js Jh", bug=True, jokers=2)
    assert attrs.astuple(poker.Rules.from_toml(text)) == (
        "draw", "fixed-limit", (5, 10), (20,), 0, 10, None, 30, None, wild, None, 5, 2, False,
        0, True,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("blinds = '5/10'", {"blinds": (5, 10)}),
        ("blinds = '$1,000 / $2,000'", {"blinds": (1000, 2000)}),
        ("blinds = ['5', '10']", {"blinds": (5, 10)}),
        ("blinds = [0, 0]\nante = 1", {"blinds": (0, 0), "ante": 1}),
        ("straddles = '2/4'\nblinds = '0/1'", {"blinds": (0, 1), "straddles": (2, 4)}),
        ("straddles = 'none'", {}),
        ("game = \"Hold'em\"\nlimit = 'Pot Limit'", {"limit": "pot-limit"}),
        ("preset = 'Omaha 8'\nlow = 'none'", {"game": "omaha", "limit": "fixed-limit"}),
        ("cap = 'unlimited'", {"cap": None}),
        ("low = 'Eight or better'", {"low": poker.EIGHT_OR_BETTER}),
        ("ranking = 'DEUCE_TO_SEVEN'", {"ranking": poker.DEUCE_TO_SEVEN}),
        ("ranking = 'short-deck-trips'", {"ranking": HIGHS[2]}),
        ("ranking = 'wild'", {"ranking": poker.Wild(jokers=1)}),
        ("[ranking]\nname = 'wild'\nranks = [2, 10]", {"ranking": poker.Wild(ranks="2 T")}),
        ("ranking = {name = 'wild', cards = ['Js']}", {"ranking": poker.Wild(cards="Js")}),
    ],
)
def test_rules_as_people_write_them(text, fields):
    assert poker.Rules.from_toml(text) == poker.Rules(**fields)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("blinds = '0.5/1'", "blinds must be whole chips"),
        ("blinds = '1,2'", "blinds must be whole chips"),
        ("blinds = '1/2/4'", "blinds must be a small and a big blind"),
        ("blinds = 1/2", "not valid TOML.*text needs quotes, as in '1/2'"),
        ("blinds = 2", "blinds must be a list"),
        ("blinds = [0, 0]", "there must be blinds or an ante"),
        ("straddles = [3]", "straddles must each be at least twice"),
        ("blind = [1, 2]", "unknown rule 'blind'; did you mean 'blinds'"),
        ("ranking = 'shortdek'", "unknown ranking 'shortdek'; did you mean 'short-deck'"),
        ("ranking = 'deuces wild'", "unknown ranking 'deuces wild'; write wild cards as"),
        ("ranking = {ranks = '2'}", "ranking must be a name"),
        ("ranking = {name = 'wild', rank = 2}", "unknown wild option 'rank'; did you mean 'ranks'"),
        ("ranking = {name = 'wild', ranks = 11}", "ranks must be a rank"),
        ("ranking = {name = 'wild', cards = [3]}", "cards must be cards"),
        ("ranking = {name = 'wild', jokers = 9}", "jokers must be a whole number from 0 to 8"),
        ("ranking = {name = 'high', jokers = 1}", "the ranking 'high' has no options"),
        ("low = true", "low must be a name"),
        ("low = 'high'", "high-low needs a high ranking and a low one"),
    ],
)
def test_a_fault_names_its_line(line, message):
    with pytest.raises(FormatError, match=f"^line 2: {message}"):
        poker.Rules.from_toml(f"game = 'draw'\n{line}\ncap = 3")


def test_blinds_may_be_text_in_python_too():
    assert poker.Rules(blinds="5/10").blinds == (5, 10)


@pytest.mark.parametrize("write", [poker.Rules.to_toml, dumps])
@pytest.mark.parametrize("name", ["MINE", "HIGH"])
def test_a_ranking_of_ones_own_is_not_written(write, name):
    ranking = poker.Ranking(name, poker.DEUCE_TO_SEVEN._order)
    with pytest.raises(ArgumentError, match=f"ranking {name} cannot be written"):
        write(poker.Rules(ranking=ranking))


@pytest.mark.parametrize(
    ("ranking", "words"),
    [
        (poker.Wild(ranks="2"), "deuces wild"),
        (poker.Wild(), "1 joker wild"),
        (poker.Wild(ranks="6", cards="Js", jokers=2), "sixes, Js and 2 jokers wild"),
        (poker.Wild(bug=True), "1 joker wild (a joker only as an ace, or in a straight or flush)"),
        (poker.SHORT_DECK, "short deck"),
        (HIGHS[2], "short deck (three of a kind beats a straight)"),
        (poker.DEUCE_TO_SEVEN, "deuce-to-seven low"),
    ],
)
def test_a_ranking_is_told_in_plain_words(ranking, words):
    assert str(poker.Rules(ranking=ranking)) == f"no-limit hold'em, {words}, blinds 1/2"


def test_an_unusual_low_is_named():
    assert "high-low, ace-to-five low" in str(poker.Rules(low=poker.ACE_TO_FIVE))
