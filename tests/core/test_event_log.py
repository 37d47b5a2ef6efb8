import copy
import pickle

import pytest

from deckkit._core.event_log import EVERYONE, EventLog
from deckkit._core.made_events import SeveralEvents


def letters(word):
    return SeveralEvents(list(word))


def log_with_secrets():
    log = EventLog()
    log.append((EVERYONE, str, 1))
    log.append((0, letters, "ab"))
    log.append_event(1, ["a list is one event"])
    log.append((EVERYONE, str, 2))
    return log


@pytest.mark.parametrize(
    ("seat", "events"),
    [(None, ("1", "2")), (0, ("1", "a", "b", "2")), (1, ("1", ["a list is one event"], "2"))],
)
def test_a_seat_sees_the_public_events_and_its_own_in_order(seat, events):
    assert log_with_secrets().seen_by(seat) == events


def test_an_event_is_made_once_and_only_when_read():
    made = []
    log = EventLog()
    log.append((EVERYONE, made.append, "first"))
    assert made == []
    log.seen_by(None)
    log.append((EVERYONE, made.append, "second"))
    log.seen_by(0)
    assert made == ["first", "second"]


def test_events_that_were_read_can_be_taken_back():
    log = log_with_secrets()
    log.with_secrets()
    log.truncate(2)
    log.append((EVERYONE, str, 3))
    assert log.with_secrets() == ("1", "a", "b", "3")


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda log: pickle.loads(pickle.dumps(log))]
)
def test_a_copy_goes_on_by_itself(clone):
    log = log_with_secrets()
    log.seen_by(None)
    twin = clone(log)
    twin.append((EVERYONE, str, 3))
    assert twin.seen_by(None) == ("1", "2", "3")
    assert log.seen_by(None) == ("1", "2")


def test_reading_a_copy_leaves_the_original_as_it_was():
    log = log_with_secrets()
    log.seen_by(0)
    twin = copy.copy(log)
    twin.append((EVERYONE, str, "twin"))
    twin.seen_by(0)
    log.append((EVERYONE, str, "original"))
    assert log.seen_by(0) == ("1", "a", "b", "2", "original")


def test_a_read_looks_only_at_what_is_new_to_the_seat():
    looks = []

    class Audience(int):
        def __eq__(self, seat):
            looks.append(seat)
            return int(self) == seat

    log = EventLog()
    for number in range(100):
        log.append((Audience(0), str, number))
        log.seen_by(0)
        log.seen_by(1)
    assert len(looks) == 200
