import re

from tests.cli.keyboard import lines


def test_a_match_of_hearts(deckkit):
    typed = lines(1, "Ada", "1 2", "1 2 3", *[*range(1, 14)] * 13)
    status, out, _ = deckkit("hearts", "--game-id", 1, "--target", 1, typed=typed)
    assert status == 0
    assert out.count("takes it.") == 13
    assert out.count("Last trick") == 12
    for expected in (
        "Passing left.",
        "is not legal",
        "East passed you",
        "wins the match.",
        "Game ID: 1",
    ):
        assert expected in out
    assert re.search(r"Your cards: \[1\]\S+ .*\[13\]", out)
    # Cards that cannot be played are unmarked.
    assert re.search(r"Your cards: \w\S* .*\[\d+\]", out)


def test_a_hand_of_euchre_replays(deckkit):
    typed = lines(1, "dunno", "order up", *[*range(1, 6)] * 6)
    first = deckkit("euchre", "--player", "Ada", "--text-suits", typed=typed).out
    assert "East deals and turns up" in first
    assert "Ada calls" in first
    assert "Trumps: " in first
    assert "This hand" in first
    assert (
        deckkit(
            "euchre", "--player", "Ada", "--text-suits", "--game-id", first.split()[-1], typed=typed
        ).out
        == first
    )


def test_a_refusal_says_why_and_writes_cards_as_they_are_shown(deckkit):
    typed = lines(1, "1 1 2", "1 2 3", "As", 5, "")
    out = deckkit("hearts", "--player", "Ada", "--game-id", 1, typed=typed).out
    assert "'1 1 2' is not legal: choose three different cards" in out
    assert "You do not hold the A♠: choose [1]Q♣." in out
    assert "The K♦ is not legal, since you must follow suit: choose [1]Q♣." in out
    assert "\nChoose [1]Q♣." in out


def test_a_bad_option_is_named_as_it_was_typed(deckkit):
    assert "--target must" in deckkit("euchre", "--target", 0).err
