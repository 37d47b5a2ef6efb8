"""What the rules files of all the built-in games do alike."""

import json
import pickle
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import FormatError, GameRules, RulesError, poker, tricks
from deckkit import blackjack as bj

CHANGED = {
    "blackjack": bj.Rules(decks=2, min_bet=5),
    "poker": poker.Rules(blinds=(5, 10), min_bet=20, ranking=poker.Wild(ranks="2")),
    "Hearts": tricks.HeartsRules(passing=False, target=50),
    "Euchre": tricks.EuchreRules(stick_the_dealer=True, target=11),
    "Spades": tricks.SpadesRules(target=300, losing_score=-200),
}
TYPED_BY_HAND = {
    "blackjack": "min_bet = 5\ndecks = 2\n",
    "poker": "min_bet = 5\ngame = 'omaha'\n",
    "Hearts": "target = 50\npassing = false\n",
    "Euchre": "target = 11\nstick_the_dealer = true\n",
    "Spades": "target = 300\nbag_limit = 5\n",
}
EACH_GAME = pytest.mark.parametrize("rules", CHANGED.values(), ids=CHANGED)
EACH_PAIR = pytest.mark.parametrize(("reader", "writer"), list(permutations(CHANGED, 2)))
targets = st.integers(1, 10**6)


@given(
    st.builds(
        tricks.HeartsRules,
        queen_breaks_hearts=st.booleans(),
        jack_of_diamonds=st.booleans(),
        passing=st.booleans(),
        target=targets,
    )
    | st.builds(tricks.EuchreRules, stick_the_dealer=st.booleans(), target=targets)
)
def test_trick_rules_round_trip(rules):
    assert type(rules).from_toml(rules.to_toml()) == rules


def test_format_1_of_hearts_keeps_opening():
    text = (
        'format = 1\nrules_for = "Hearts"\nqueen_breaks_hearts = true\njack_of_diamonds = true\n'
        "passing = false\ntarget = 50\n"
    )
    assert tricks.HeartsRules.from_toml(text) == tricks.HeartsRules(
        queen_breaks_hearts=True, jack_of_diamonds=True, passing=False, target=50
    )


def test_format_1_of_euchre_keeps_opening():
    text = 'format = 1\nrules_for = "Euchre"\nstick_the_dealer = true\ntarget = 11\n'
    assert tricks.EuchreRules.from_toml(text) == CHANGED["Euchre"]


@EACH_GAME
def test_all_rules_share_the_base(rules):
    assert isinstance(rules, GameRules)


@EACH_GAME
def test_rules_pickle(rules):
    assert pickle.loads(pickle.dumps(rules)) == rules


@EACH_GAME
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(tmp_path, rules, encoding):
    path = tmp_path / "rules.toml"
    rules.write(path)
    text = "# Café\n" + path.read_text("utf-8").replace(" = ", " =\xa0", 3)
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert type(rules).read(path, encoding="cp1252") == rules  # A byte-order mark comes first.


@EACH_GAME
def test_the_dict_goes_through_json_and_back(rules):
    kind = type(rules)
    written = json.loads(json.dumps(rules.to_dict()))
    fields = {name: kind.parse_field(name, value) for name, value in written.items()}
    assert kind().replace(**fields) == rules


@EACH_PAIR
def test_a_file_written_for_another_game_is_named(reader, writer):
    with pytest.raises(FormatError, match=f"(for '|file of ){writer}.*, not .*{reader}"):
        type(CHANGED[reader]).from_toml(CHANGED[writer].to_toml())


@EACH_PAIR
def test_a_file_typed_for_another_game_is_refused(reader, writer):
    with pytest.raises(FormatError, match="unknown rule"):
        type(CHANGED[reader]).from_toml(TYPED_BY_HAND[writer])


def test_a_file_with_only_shared_fields_can_name_its_game():
    with pytest.raises(FormatError, match="line 1: this is a file of rules for 'hearts', not for"):
        tricks.EuchreRules.from_toml("rules_for = 'hearts'\ntarget = 50")


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (tricks.HeartsRules, "\ntaget = 5", "line 2: unknown rule 'taget'; did you mean 'target'"),
        (tricks.HeartsRules, "target = 0\npassing = true", "line 1: target must be a whole"),
        (tricks.HeartsRules, "target = 5\npassing = 'left'", "line 2: passing must be true or"),
        (tricks.HeartsRules, "passing = true\ndecks = 2", "line 2: unknown rule 'decks'"),
        (tricks.EuchreRules, "stick_the_dealer = yes", "line 1: .*write true"),
        (tricks.EuchreRules, "format = 2\ntarget = 5", "newer deckkit"),
        (tricks.EuchreRules, "format = 1\nrules_for = 'Euchre'", "sets no rule"),
        (tricks.EuchreRules, "```toml\ntarget = 5\n```", "line 1: .*delete the ``` lines"),
        (poker.Rules, "blinds = '1/2'\npreset = 'raz'", "line 2: unknown preset 'raz'"),
        (poker.Rules, "game = 'hearts'", "line 1: game must be 'holdem', 'omaha', 'draw', 'stud'"),
        (bj.Rules, "decks = 2\nante = 5", "line 2: unknown rule 'ante'"),
        (bj.Rules, "max_bet = 4\nmin_bet = 5\ndecks = 1", "line 2: min_bet 5 is above max_bet 4"),
        (bj.Rules, "charlie = 1\nsurrender = 'never'\ndecks = 0", "line 1: charlie must"),
    ],
)
def test_a_fault_names_its_line(kind, text, message):
    with pytest.raises(FormatError, match=message):
        kind.from_toml(text)


def test_replace_suggests_the_nearest_field():
    with pytest.raises(RulesError, match="did you mean 'passing'"):
        tricks.HeartsRules().replace(pasing=False)
