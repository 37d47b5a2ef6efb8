from hypothesis import given
from hypothesis import strategies as st

from deckkit._core.seats import Seats


def seats_for(players):
    return Seats([f"Player {seat}" for seat in range(players)], [10] * players)


@given(st.lists(st.integers(0, 7), max_size=40))
def test_the_first_empty_seat_and_the_count_follow_the_names(numbers):
    seats = seats_for(5)
    for seat in numbers:
        if seat < len(seats.names) and seats.names[seat]:
            seats.leave(seat)
        else:
            assert seats.first_empty() == seats.join("Ada", 10)
        assert seats.first_empty() == [*seats.names, None].index(None)
        assert seats.count_players() == sum(name is not None for name in seats.names)


def test_a_copy_and_its_original_change_apart():
    seats = seats_for(3)
    seats.leave(2)
    twin = seats.copy()
    twin.leave(0)
    twin.add_chips(1, 5)
    seats.join("Ada", 7)
    assert (seats.names, seats.stacks) == (["Player 0", "Player 1", "Ada"], [10, 10, 7])
    assert (twin.names, twin.stacks) == ([None, "Player 1", None], [0, 15, 0])
    assert (seats.vacated, twin.vacated) == ({2}, {0, 2})
