from fractions import Fraction

import attrs
import numpy as np
import pytest
from hypothesis import given

from deckkit import CardError, FormatError, RulesError
from deckkit import blackjack as bj
from tests.blackjack.strategies import RULE_CHOICES, any_rules


@pytest.mark.parametrize(
    ("preset", "line"),
    [
        ("vegas-strip", "4 decks, S17, DAS, 3:2"),
        ("downtown", "2 decks, H17, DAS, 3:2"),
        ("atlantic-city", "8 decks, S17, DAS, LS, 3:2"),
        ("european", "6 decks, S17, double 9-11, DAS, split once, no peek, 3:2"),
        ("single-deck", "1 deck, H17, no DAS, 6:5"),
        ("unlimited", "4 decks, S17, DAS, unlimited splits, RSA, HSA, no insurance, 3:2"),
        ("simple", "6 decks, S17, no double, no split, no peek, no insurance, any 21 wins, 1:1"),
        (
            "spanish-21",
            "6 decks, no tens, S17, double any cards, rescue, DAS, RSA, HSA, LS, any 21 wins, "
            "Spanish bonuses, 3:2",
        ),
        ("free-bet", "6 decks, H17, 22 pushes, free doubles, DAS, free splits, RSA, 3:2"),
    ],
)
def test_presets(preset, line):
    assert str(bj.Rules.preset(preset)) == line


def test_the_short_line():
    assert str(bj.Rules()) == "6 decks, S17, DAS, 3:2"
    rules = bj.Rules(max_split_hands=3, charlie=5, penetration=0.5, min_bet=2.5, max_bet=50)
    assert str(rules).endswith("split to 3 hands, 5-card Charlie, 3:2, 50% dealt, min 2.5, max 50")


@pytest.mark.parametrize(
    "pays", ["6:5", 1.2, "1.2", "6 to 5", "6/5", Fraction(6, 5), np.float32(1.2)]
)
def test_payouts_are_exact(pays):
    assert bj.Rules(blackjack_pays=pays).blackjack_pays == Fraction(6, 5)


def test_values_from_tables_become_plain():
    rules = bj.Rules(decks=np.int64(6), hit_soft_17=np.False_, insurance=1)
    assert repr(rules) == repr(bj.Rules())


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("decks", 0), ("decks", 101), ("decks", 1.5), ("decks", True), ("decks", None),
        ("hit_soft_17", "no"), ("insurance", 2), ("blackjack_pays", "3:0"), ("blackjack_pays", -1),
        ("blackjack_pays", "lots"), ("blackjack_pays", float("nan")), ("blackjack_pays", "1/0"),
        ("blackjack_pays", "1e999999999"), ("double_on", "9-12"), ("max_split_hands", 0),
        ("surrender", True), ("charlie", 2), ("penetration", 75), ("penetration", float("nan")),
        ("min_bet", 0), ("max_bet", 4), ("max_doubles", 0), ("max_doubles", 4), ("push_22", "yes"),
        ("bonuses", 5), ("bonuses", "6-7-8"), ("bonuses", ["7-8-9 pays 2"]),
        ("bonuses", {"777": 0}), ("bonuses", {"suited 5-card 21": 2}), ("bonuses", [None]),
        ("bonuses", "777 pays 2:1, 7-7-7 pays 3:1"), ("bonuses", {"2-card 21": 2}),
    ],
)  # fmt: skip
def test_nonsense_is_refused_by_name(field, value):
    with pytest.raises(RulesError, match=field):
        bj.Rules(**{"min_bet": 5, field: value})


def test_unknown_names_suggest_the_nearest():
    with pytest.raises(RulesError, match="did you mean 'european'"):
        bj.Rules.preset("europe")
    with pytest.raises(RulesError, match="did you mean 'decks'"):
        bj.Rules().replace(deck=2)


@given(any_rules)
def test_toml_round_trip(rules):
    rules = attrs.evolve(rules, min_bet="0.1", max_bet=Fraction(1000, 3))
    assert bj.Rules.from_toml(rules.to_toml()) == rules


def test_format_1_keeps_opening():
    text = (
        'format = 1\ndecks = 2\nhit_soft_17 = true\nblackjack_pays = "6:5"\ndouble_on = "10-11"\n'
        'double_after_split = false\nmax_split_hands = "unlimited"\nresplit_aces = true\n'
        'hit_split_aces = true\ndealer_peeks = false\nsurrender = "early"\ninsurance = false\n'
        'charlie = "none"\npenetration = 0.5\nsplit_by_rank = true\none_card_after_split = true\n'
        'any_21_wins = true\nmin_bet = "2.5"\nmax_bet = "none"\n'
    )
    first_fields = attrs.astuple(bj.Rules.from_toml(text))[:18]
    later_fields = attrs.astuple(bj.Rules.from_toml(text))[18:]
    assert first_fields == (
        2, True, Fraction(6, 5), "10-11", False, None, True, True, False, "early", False, None,
        0.5, True, True, True, Fraction(5, 2), None,
    )  # fmt: skip
    assert later_fields == attrs.astuple(bj.Rules())[18:]


def test_the_random_rules_of_the_tests_cover_every_field():
    assert set(attrs.fields_dict(bj.Rules)) == {*RULE_CHOICES, "min_bet", "max_bet"}


@pytest.mark.parametrize(
    "written",
    [
        '["5-card 21 pays 3:2", "spades 7-7-7 pays 3:1"]',
        '"5 card 21 pays 3 to 2, Spade 777 pays 3"',
        '{"5-card 21" = 1.5, "spades 7-7-7" = "3:1"}',
    ],
)
def test_bonuses_as_people_write_them(written):
    expected = (bj.Bonus("5-card 21", "3:2"), bj.Bonus("7-7-7", 3, suits="spades"))
    assert bj.Rules.from_toml(f"bonuses = {written}").bonuses == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(tmp_path, encoding, line_end):
    lines = ["# Café", 'decks =\xa0"2"', 'preset = "european"']
    (tmp_path / "rules.toml").write_bytes(line_end.join(lines).encode(encoding))
    assert bj.Rules.read(tmp_path / "rules.toml") == bj.Rules.preset("european").replace(decks=2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b"decks = 2\nhit_soft17 = true",
            "line 2: unknown rule 'hit_soft17'; did you mean 'hit_soft_17'",
        ),
        (b"\n\ndecks = 0", "line 3: decks must"),
        (b"blackjack_pays = 3:2", "line 1"),
        (b"# nothing yet", "sets no rule"),
        (b"format = 2", "newer deckkit"),
        (b"[casino]\ndecks = 2", "line 1: unknown rule 'casino'"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (b"decks\0\0", "not a text file"),
        pytest.param(b"#" * 2**21, "limit of 1 MiB", id="huge"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(FormatError, match=f"bad.toml.*{message}"):
        bj.Rules.read(tmp_path / "bad.toml")


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    bj.Rules(decks=2).write(tmp_path / "rules.toml")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match=r"rules\.toml"):
        bj.Rules(decks=8).write(tmp_path / "rules.toml")
    assert [bj.Rules.read(path).decks for path in tmp_path.iterdir()] == [2]


@pytest.mark.parametrize(
    ("cards", "total", "soft", "words"),
    [
        ("As 6d", 17, True, "soft 17"),
        ("8c 3c Ac 6c Ad", 19, False, "19"),
        ("Ac Ad Ah 5c", 18, True, "soft 18"),
        ("Ac 3c 9c", 13, False, "13"),
        ("Ac Kc", 21, True, "blackjack"),
        ("7c 7c 7c", 21, False, "21"),
        ("Kc Qc 2c", 22, False, "22, bust"),
    ],
)
def test_hands(cards, total, soft, words):
    hand = bj.Hand(cards)
    assert hand.total == total
    assert hand.soft == soft
    assert str(hand) == words
    assert hand.blackjack == (words == "blackjack")
    assert hand.bust == (total > 21)
    assert not bj.Hand(cards, from_split=True).blackjack


def test_a_joker_is_no_blackjack_card():
    with pytest.raises(CardError, match="joker"):
        bj.Hand("As Xb")
