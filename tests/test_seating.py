import copy

from hypothesis import given
from hypothesis import strategies as st

from deckkit._seating import Seating


def seating_of(players):
    seating = Seating()
    for seat in range(players):
        seating.join(seating.first_empty_seat(), f"Player {seat}", 10)
    return seating


@given(st.lists(st.integers(0, 7), max_size=40))
def test_the_first_empty_seat_and_the_count_follow_the_names(seats):
    seating = seating_of(5)
    for seat in seats:
        if seat < len(seating.names) and seating.names[seat]:
            seating.leave(seat)
        else:
            seating.join(seating.first_empty_seat(), "Ada", 10)
        assert seating.first_empty_seat() == [*seating.names, None].index(None)
        assert seating.count_players() == sum(name is not None for name in seating.names)


def test_changing_a_copy_leaves_the_original_as_it_was():
    seating = seating_of(4)
    seating.leave(2)
    before = copy.deepcopy(vars(seating))
    twin = copy.copy(seating)
    assert vars(twin) == before
    twin.leave(0)
    twin.add_chips(1, 5)
    twin.forget_changes()
    assert vars(seating) == before
