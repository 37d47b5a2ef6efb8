import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    DeckkitError,
    IllegalActionError,
    NotEnoughCardsError,
    Pile,
    dumps,
    loads,
)


def column():
    return Pile(Cards("9c 8h 7s"), face_down=1)


def test_a_pile_is_listed_from_the_bottom():
    pile = column()
    assert pile.top == Card("7s")
    assert pile.face_up == tuple(Cards("8h 7s"))
    assert list(pile) == list(Cards("9c 8h 7s"))
    assert repr(pile) == "<Pile: 1 face down, then 8h 7s>"
    assert Pile().top is None
    assert pile[0] == Card("9c")
    assert pile[1:] == pile.face_up
    assert repr(Pile(["red 7", "skip"])) == "<Pile: red 7, skip>"
    assert not Pile()


def test_only_a_face_up_card_is_removed():
    pile = Pile(["a", "b", "a", "c", "a"], face_down=2)
    pile.remove("a")
    assert pile.cards == ("a", "b", "a", "c")
    with pytest.raises(CardError, match="'b' is not among"):
        pile.remove("b")


def test_turning_a_waste_over_restores_the_stock():
    stock = Pile(range(5), face_down=True)
    waste = Pile()
    stock.deal(3, to=waste)
    assert waste.face_up == (4, 3, 2)
    waste.deal(3, to=stock, face_down=True)
    assert stock == Pile(range(5), face_down=5)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda pile, other: pile.move(3, to=other), NotEnoughCardsError, "has 2 face up"),
        (lambda pile, other: pile.move(-1, to=other), ArgumentError, "count"),
        (lambda pile, other: pile.move(1, to=[]), ArgumentError, "another Pile"),
        (lambda pile, other: pile.move(1, to=pile), ArgumentError, "same pile"),
        (lambda pile, other: pile.deal(4, to=other), NotEnoughCardsError, "has 3"),
        (lambda pile, other: pile.deal(1, other, face_down=True), IllegalActionError, "face-up"),
        (lambda pile, other: pile.flip(2), NotEnoughCardsError, "1 face down"),
        (lambda pile, other: pile.take(4), NotEnoughCardsError, "cannot take 4 cards"),
        (lambda pile, other: pile.extend("As Kd"), ArgumentError, r"Cards\(text\)"),
        (lambda pile, other: pile.extend(1 // n for n in (1, 0)), ZeroDivisionError, "zero"),
        (lambda pile, other: Pile([1], face_down=2), ArgumentError, "from 0 to 1"),
    ],
)
def test_a_refusal_changes_nothing(call, error, message):
    pile, other = column(), column()
    with pytest.raises(error, match=message):
        call(pile, other)
    assert pile == column()
    assert other == column()


def modelled(verb, count, source, target):
    """Do a step on lists of (card, is_face_up), and return them, or None if it is illegal."""
    if count > len(source):
        return None
    rest, top = source[: len(source) - count], source[len(source) - count :]
    hidden = [card for card, is_up in source if not is_up]
    if verb == "move":
        return (rest, target + top) if all(is_up for _, is_up in top) else None
    if verb == "deal":
        return rest, target + [(card, True) for card, _ in reversed(top)]
    if count > len(hidden):
        return None
    turned = hidden[len(hidden) - count :]
    return [(card, is_up or card in turned) for card, is_up in source], target


@given(
    st.lists(st.tuples(st.sampled_from(["move", "deal", "flip"]), st.integers(0, 4), st.booleans()))
)
def test_piles_agree_with_a_card_by_card_model(steps):
    piles = [Pile(range(5), face_down=3), Pile([5, 6], face_down=1)]
    model = [[(card, card in pile.face_up) for card in pile] for pile in piles]
    for verb, count, is_reversed in steps:
        source, target = (1, 0) if is_reversed else (0, 1)
        expected = modelled(verb, count, model[source], model[target])
        arguments = [count] if verb == "flip" else [count, piles[target]]
        if expected is None:
            with pytest.raises(DeckkitError):
                getattr(piles[source], verb)(*arguments)
        else:
            getattr(piles[source], verb)(*arguments)
            model[source], model[target] = expected
        assert [[(card, card in pile.face_up) for card in pile] for pile in piles] == model


@pytest.mark.parametrize(
    "clone",
    [copy.copy, lambda pile: pickle.loads(pickle.dumps(pile)), lambda pile: loads(dumps(pile))],
)
def test_a_copy_is_equal_and_independent(clone):
    pile = column()
    twin = clone(pile)
    assert twin == pile
    twin.turn_down()
    assert twin != pile
    twin.add(Card("As"))
    assert pile == column()
