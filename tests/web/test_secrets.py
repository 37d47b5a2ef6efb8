"""No page is sent what its seat may not see, and no deal can be predicted."""

import json
import os
import re
from random import Random

import pytest

from deckkit import Cards, Deck, dumps, loads, poker, to_plain
from deckkit.web.jobs import WATCHERS
from deckkit.web.limits import RefusedError
from tests.web.rooms import HOSTS, OWN_GAMES, Table, host_of, text_of

PRESETS = [("poker", poker.Rules.preset(name).to_dict()) for name in poker.Rules.presets]
GAMES = [*((name, {}) for name in sorted({*HOSTS, *OWN_GAMES} - {"poker"})), *PRESETS]
CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")
MOVES = 24


def dealt(game, rules, pack, seed):
    table = Table(game, deck=Deck(pack, rng=seed), rules=rules)
    table.names = [f"P{seat}" for seat in range(min(4, len(table.state()["seats"])))]
    for name in table.names:
        table.sit(name)
    table.ready(*table.names, bet=10)
    return table


def what_is_known_and_sent(table, viewer):
    room = table.jobs._rooms[table.text]
    return to_plain(room.view_of(room.holder(viewer))), table.state(viewer)


def compare_with_twins(game, rules, seed):
    """Return how often a seat was sent the same in a twin round, whose hidden cards differ."""
    random = Random(seed)
    pack = list(Table(game, rules=rules).room().game._deck.all_cards)
    table = dealt(game, rules, pack, seed)
    viewers, actions = [table.names[seed % len(table.names)], WATCHERS], []
    history = [{viewer: what_is_known_and_sent(table, viewer) for viewer in viewers}]
    while (turn := table.state()["turn"]) is not None and len(actions) < MOVES:
        choices = table.state(table.names[turn])["you"]["choices"]
        lasting = [choice for choice in choices if choice["text"] not in ("give up", "fold")]
        actions.append((table.names[turn], text_of(random.choice(lasting), random)))
        table.act(*actions[-1])
        history.append({viewer: what_is_known_and_sent(table, viewer) for viewer in viewers})

    compared = 0
    # Changing every hidden card shows a leak at once, and changing two lets the twin last.
    for viewer, last, most in [(viewers[0], 0, 52), (viewers[0], -1, 2), (viewers[1], 0, 52)]:
        seen = set(CARD.findall(json.dumps(history[last][viewer][0])))
        hidden = sorted(set(map(str, pack)) - seen)
        random.shuffle(hidden)
        hidden = hidden[:most]
        renamed = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
        twin = dealt(game, rules, Cards([renamed.get(str(one), one) for one in pack]), seed)
        for step, moment in enumerate(history if len(hidden) > 1 else ()):
            known, sent = what_is_known_and_sent(twin, viewer)
            if known != moment[viewer][0]:
                break  # The cards have made a difference that the seat may see.
            assert sent == moment[viewer][1]
            compared += 1
            try:
                name, text = actions[step]
                twin.act(name, CARD.sub(lambda card, new=renamed: new.get(card[0], card[0]), text))
            except (IndexError, RefusedError):
                break
    return compared


@pytest.mark.parametrize(("game", "rules"), GAMES, ids=[game for game, _ in GAMES])
def test_what_a_seat_is_sent_does_not_change_with_the_hidden_cards(game, rules):
    assert sum(compare_with_twins(game, rules, seed) for seed in range(2)) >= 6


def test_that_comparison_finds_a_leak(monkeypatch):
    def lowest_cards(game):
        return {"Lowest": [min(hand, default="") for hand in game.hands]}

    monkeypatch.setattr(host_of("hearts"), "scores", lowest_cards)
    with pytest.raises(AssertionError):
        compare_with_twins("hearts", {}, 0)


@pytest.mark.parametrize("game", sorted({*HOSTS, *OWN_GAMES}))
def test_a_deal_comes_from_the_operating_system_when_it_is_made(game, monkeypatch):
    table = Table(game, "Ada")
    text = table.text

    def deck_after_deal(entropy):
        monkeypatch.setattr(os, "urandom", Random(entropy).randbytes)
        table.text = text
        table.send("Ada", "ready", wager={"bet": 5}, step=0)
        return table.state("Ada")["areas"], table.room().game._deck.cards

    assert deck_after_deal(1) == deck_after_deal(1) != deck_after_deal(2)


def test_each_shuffle_takes_fresh_entropy_and_is_repeated_by_marks_and_saves():
    deck, twin = (Deck(rng=1).use_system_entropy() for _ in range(2))
    assert deck.shuffle().cards != twin.shuffle().cards
    before_any = dumps(deck)
    assert loads(before_any).shuffle().cards != loads(before_any).shuffle().cards
    mark = deck.mark()
    orders = [deck.shuffle().cards, deck.shuffle("riffle").cards]
    deck.go_back_to(mark)
    for again in (loads(dumps(deck)), deck):
        assert [again.shuffle().cards, again.shuffle("riffle").cards] == orders


def test_every_order_of_such_a_shuffle_is_as_likely(monkeypatch):
    monkeypatch.setattr(os, "urandom", Random(1).randbytes)
    deck, counts = Deck("2c 3c 4c 5c").use_system_entropy(), {}
    for _ in range(4800):
        order = deck.reset().shuffle().cards
        counts[order] = counts.get(order, 0) + 1
    chi_squared = sum((count - 200) ** 2 / 200 for count in counts.values())
    assert (len(counts), chi_squared < 49.7) == (24, True)  # 23 degrees of freedom, at 0.1%.
