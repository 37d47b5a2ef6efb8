"""A user's own rules get files, options, a form and a table from their fields alone."""

import json
import shutil
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import attrs
import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from deckkit import ArgumentError, FormatError, GameRules, Rank, RulesError, poker, rule
from deckkit._core.catalog import PACKAGE_OF_GAME, entry_named
from deckkit.cli.shared.rule_options import differing_options, takes_rules
from deckkit.web.rule_form import FieldError, form_for, read_rules


class Direction(Enum):
    TO_THE_LEFT = 1
    TO_THE_RIGHT = 2


def read_minutes(written):
    return int(str(written).removesuffix("min"))


@attrs.frozen
class EightsRules(GameRules):
    """The options of Crazy Eights."""

    presets: ClassVar = {"usual": {}, "quick": {"hand_size": 5, "draws": "unlimited"}}

    hand_size: int = rule(7, "Cards dealt to each *player*.", label="cards each", least=1, most=10)
    draws: int | None = rule(3, "The most cards drawn in a turn.", least=1, none="unlimited")
    packs: int = rule(1, choices=(1, 2))
    stacking: bool = rule(False, sign={True: ("ST", "twos stack")})
    clock: int = rule(5, parse=read_minutes, write=lambda minutes: f"{minutes}min", most=60)
    scoring: Literal["pips", "flat"] = rule("pips", choices={"pips": "by pips", "flat": "one each"})
    wild_ranks: tuple[Rank, ...] = (Rank.EIGHT,)
    penalties: tuple[int, ...] = rule((50, 10), least=0)
    direction: Direction = Direction.TO_THE_LEFT
    stake: Fraction = Fraction(1, 2)
    players: int = 2

    def __attrs_post_init__(self):
        if self.hand_size * self.players > 50 * self.packs:
            raise ValueError("hand_size is too large for so many players")


@attrs.frozen
class WagerRules(GameRules):
    stake: int
    rounds: int = attrs.field(default=3, validator=attrs.validators.gt(0))


def run(kind, *arguments, default=None, saved=None):
    """Return the rules that a command line gives, or the options that differ from saved rules."""
    app, results = typer.Typer(rich_markup_mode=None, add_completion=False), []

    @app.command()
    @takes_rules(kind, default)
    def play(rules, context: typer.Context, seats: Annotated[int, typer.Option("--players")] = 1):
        results.append(rules if saved is None else differing_options(context, saved))

    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return results[0] if results else " ".join(result.output.split())


def test_a_file_is_read_and_written_by_the_fields():
    rules = EightsRules.from_toml("preset = 'Quick'\nclock = '9min'\npacks = '2'")
    assert rules == EightsRules(hand_size=5, draws=None, clock=9, packs=2)
    assert 'draws = "unlimited"\n' in rules.to_toml()
    assert 'clock = "9min"\n' in rules.to_toml()


@pytest.mark.parametrize(
    ("name", "written", "cause"),
    [
        ("hand_size", 11, "from 1 to 10, not 11"),
        ("draws", 0, "of at least 1, or 'unlimited'"),
        ("packs", 3, "1 or 2"),
        ("clock", "61min", "at most 60"),
        ("clock", "soon", "cannot be 'soon'"),
        ("scoring", "high", "'pips' or 'flat'"),
        ("penalties", [5, -1], "at least 0"),
    ],
)
def test_a_bad_value_is_refused_alike_everywhere(name, written, cause):
    typed = str(written)
    with pytest.raises(RulesError, match=f"^{name} .*{cause}"):
        EightsRules(**{name: written})
    with pytest.raises(FormatError, match=f"^line 2: {name} .*{cause}"):
        EightsRules.from_toml(f"players = 3\n{name} = {json.dumps(written)}")
    flag = "--" + name.replace("_", "-")
    with pytest.raises(RulesError, match=f"^{flag} must be|^{flag} {cause}"):
        run(EightsRules, flag, typed)
    with pytest.raises(FieldError) as refusal:
        read_rules(EightsRules, {"players": "3", name: typed})
    assert refusal.value.field == name


def test_none_is_not_taken_for_the_choice_called_none():
    with pytest.raises(RulesError, match="double_on must be"):
        entry_named("blackjack").rules_class(double_on=None)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(ArgumentError, match="did you mean 'label'"):
        rule(1, lable="x")


def test_describe_uses_the_sign_or_else_names_what_is_unusual():
    assert EightsRules().describe() == "the usual rules"
    assert EightsRules(hand_size=5, stacking=True).describe() == "cards each: 5, twos stack"


def test_options_change_a_preset_or_a_file(tmp_path):
    assert run(EightsRules, default="quick") == EightsRules(hand_size=5, draws=None)
    asked = run(EightsRules, "--rules", "quick", "--stacking", "--wild-ranks", "8, jack")
    assert asked == EightsRules(5, None, stacking=True, wild_ranks=(Rank.EIGHT, Rank.JACK))
    asked.write(tmp_path / "home.toml")
    changed = run(EightsRules, "--rules", tmp_path / "home.toml", "--no-stacking", "--draws", 3)
    assert changed == asked.replace(stacking=False, draws=3)


def test_a_name_that_is_both_a_preset_and_a_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    EightsRules(packs=2).write("quick")
    with pytest.raises(RulesError, match="both a preset and a file"):
        run(EightsRules, "--rules", "quick")
    assert run(EightsRules, "--rules", "./quick").packs == 2


def test_a_comma_that_may_part_thousands_is_refused():
    assert run(EightsRules, "--penalties", "1,50").penalties == (1, 50)
    assert run(EightsRules, "--penalties", "[1,500]").penalties == (1, 500)
    with pytest.raises(RulesError, match=r"write a list as \[1, 2\]"):
        run(EightsRules, "--penalties", "1,500")


def test_a_rule_gives_way_to_the_commands_own_option():
    assert run(EightsRules, "--players", 3, "--rule-players", 4).players == 4


def test_a_rule_may_be_called_rules():
    @attrs.frozen
    class ClubRules(GameRules):
        rules: str = "ours"

    assert run(ClubRules, "--rule-rules", "theirs").rules == "theirs"


def test_the_help_has_each_fields_words_bounds_and_default():
    shown = run(EightsRules, "--help", default="quick")
    assert (
        "Cards dealt to each *player*. Takes a whole number from 1 to 10. [default: (5)]" in shown
    )
    assert "--wild-ranks LIST Wild ranks. [default: (eight)]" in shown


def test_a_field_without_a_default_must_be_given():
    assert run(WagerRules, "--stake", 5) == WagerRules(5)
    with pytest.raises(RulesError, match="give --stake"):
        run(WagerRules)
    with pytest.raises(RulesError, match="'rounds' must be > 0"):
        run(WagerRules, "--stake", 5, "--rounds", 0)
    assert form_for(WagerRules)["presets"] == {"usual": {"stake": "", "rounds": "3"}}
    with pytest.raises(FieldError, match="stake must be given"):
        read_rules(WagerRules, {})


def test_only_options_that_were_given_can_differ_from_a_saved_game():
    saved = EightsRules(hand_size=5, packs=2)
    assert run(EightsRules, saved=saved) == []
    assert run(EightsRules, "--hand-size", 5, "--packs", 1, saved=saved) == ["--packs"]
    assert run(EightsRules, "--rules", "usual", saved=saved) == ["--rules"]


def test_the_form_has_an_input_for_each_field():
    inputs = {field["name"]: field for field in form_for(EightsRules)["fields"]}
    assert list(inputs) == list(attrs.fields_dict(EightsRules))
    assert (inputs["hand_size"]["label"], inputs["hand_size"]["type"]) == ("cards each", "text")
    assert (inputs["wild_ranks"]["label"], inputs["stacking"]["type"]) == ("wild ranks", "checkbox")
    assert inputs["scoring"]["choices"] == [["pips", "by pips"], ["flat", "one each"]]
    assert inputs["direction"]["choices"][0] == ["to_the_left", "to the left"]


def test_a_fault_between_two_fields_is_shown_beside_one_in_the_forms_words():
    with pytest.raises(FieldError, match=r"^cards each is too large") as refusal:
        read_rules(EightsRules, {"hand_size": "10", "players": "6"})
    assert refusal.value.field == "players"


@pytest.mark.parametrize("game", PACKAGE_OF_GAME)
def test_every_games_form_gives_back_its_presets(game):
    kind = entry_named(game).rules_class
    for name, filled in json.loads(json.dumps(form_for(kind)))["presets"].items():
        assert read_rules(kind, filled) == kind(**kind.presets.get(name, {}))


@settings(max_examples=25)
@given(
    st.fixed_dictionaries(
        {
            "draws": st.none() | st.integers(1, 10**6),
            "clock": st.integers(0, 60),
            "wild_ranks": st.lists(st.sampled_from(Rank), max_size=3),
            "penalties": st.lists(st.integers(0, 2000), max_size=3),
            "direction": st.sampled_from(Direction),
            "stake": st.fractions(0, 100, max_denominator=12),
        }
    )
)
def test_any_rules_survive_a_file_a_form_and_a_command_line(fields):
    @attrs.frozen
    class HomeRules(EightsRules):
        presets: ClassVar = {"home": fields}

    rules = HomeRules(**fields)
    filled = form_for(HomeRules)["presets"]["home"]
    assert HomeRules.from_toml(rules.to_toml()) == rules
    assert read_rules(HomeRules, filled) == rules
    options = [f"--{name.replace('_', '-')}={filled[name]}" for name in fields]
    assert run(HomeRules, *options) == rules


@pytest.mark.parametrize(
    ("options", "preset", "changes"),
    [
        ("", "draw", {}),
        ("--game holdem", "holdem", {}),
        ("--game razz --ante 2", "razz", {"ante": 2}),
        ("--rules omaha-8 --cap unlimited", "omaha-8", {"cap": None}),
        ("--rules omaha-8 --game holdem", "omaha-8", {"game": "holdem"}),
        ("--rules holdem --game omaha", "omaha", {"limit": "no-limit"}),
        ("--blinds 1/2/4", "draw", {"straddles": [4]}),
        ("--blinds 5,10 --straddles 20", "draw", {"blinds": (5, 10), "straddles": [20]}),
        ("--blinds 1/2,400", "draw", {"straddles": [400]}),
        ("--wild 2 --jokers 1", "draw", {"ranking": poker.Wild(ranks="2", jokers=1)}),
        ("--bug", "draw", {"ranking": poker.Wild(bug=True)}),
        ("--game omaha --high-low", "omaha", {"low": poker.EIGHT_OR_BETTER}),
        ("--game stud-8 --low none", "stud", {}),
    ],
)
def test_pokers_own_options(options, preset, changes):
    asked = run(poker.Rules, *options.split(), default="draw")
    assert asked == poker.Rules.preset(preset).replace(**changes)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--blinds 1,000/2,000", "like 1/2 or 1000/2000"),
        ("--game holdum", "did you mean 'holdem'"),
        ("--blinds 1/2/4 --straddles 8", "not both"),
        ("--ranking badugi --wild 2", "wild cards go with the high ranking"),
        ("--jokers two", "--jokers must be a whole number"),
    ],
)
def test_pokers_own_options_are_checked(options, cause):
    with pytest.raises(RulesError, match=cause):
        run(poker.Rules, *options.split())


@pytest.mark.parametrize(
    ("options", "saved", "differing"),
    [
        ("--game holdem", poker.Rules(ranking=poker.Wild(ranks="2")), []),
        ("--game stud", poker.Rules.preset("stud").replace(ante=2), []),
        ("--game stud", poker.Rules.preset("razz"), ["--game"]),
        ("--blinds 1/2 --wild 2", poker.Rules(straddles=[4]), ["--blinds", "--wild"]),
    ],
)
def test_pokers_own_options_against_a_saved_game(options, saved, differing):
    assert run(poker.Rules, *options.split(), saved=saved) == differing


def test_the_manual_gets_a_table_and_the_reference_gets_the_help(tmp_path, monkeypatch):
    build = pytest.importorskip("sphinx.cmd.build")
    shutil.copy(Path(__file__).parents[2] / "docs/rules_table.py", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "conf.py").write_text("extensions = ['rules_table']")
    name = f"{__name__}.EightsRules"
    (tmp_path / "index.rst").write_text(
        f".. rules-table:: {name}\n\n.. autoclass:: {name}\n   :members:\n   :undoc-members:\n"
    )
    assert build.main(["-qW", "-b", "html", str(tmp_path), str(tmp_path / "out")]) == 0
    table, _, reference = (tmp_path / "out/index.html").read_text().partition("</table>")
    explanation = "Cards dealt to each *player*. Takes a whole number from 1 to 10."
    assert explanation in table
    assert explanation in reference
    assert table.count("<tr") == 1 + len(attrs.fields(EightsRules))
    assert "<p>5min</p>" in table
