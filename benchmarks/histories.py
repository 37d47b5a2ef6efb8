"""Reading hand histories from a file and replaying them, beside PokerKit.

The hands are of six-handed no-limit hold'em between random players, and Pluribus's real ones if
the folder of outside data files is named in DECKKIT_REFERENCE.
"""

from measure import Work, alone, compare, heading

# isort: split
import os
import random
import sys
import tempfile
import warnings
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from pokerkit import HandHistory

from deckkit import poker

sys.path.append(str(Path(__file__).parents[1]))
from tests.poker.histories.site_writer import random_hand

HANDS = 1000
PEER_HANDS = 100
TURNS = 9


def random_history(game_id: int) -> poker.History:
    chooser = random.Random(game_id)
    table = poker.Table(poker.Rules(blinds=(50, 100)), [10_000] * 6, rng=game_id)
    table.deal()
    while table.turn is not None:
        legal = table.legal_actions
        # Most players fold, as they do in real games.
        (action,) = chooser.choices([legal[0], poker.Call(), legal[:3][-1]], weights=[6, 2, 2])
        table.play(action)
    return table.history()


def replay_all(path: Path) -> None:
    for history in poker.read_hands(path):
        history.replay()


def peer_replays(histories: Iterable[HandHistory], hands: int = PEER_HANDS) -> None:
    replayed = [deque(history, maxlen=1) for history in histories]
    if len(replayed) != hands:
        raise RuntimeError(f"PokerKit read {len(replayed)} of {hands} hands")


def real_hands(path: Path) -> None:
    hands = len(poker.read_phh(path))

    def peer() -> None:
        peer_replays(HandHistory.loads_all(path.read_text()), hands)

    ours = Work(path.name, lambda: replay_all(path), hands)
    compare(ours, Work("PokerKit", peer, hands), 10, repeats=5)


def main() -> None:
    heading("Hand histories")
    warnings.filterwarnings("ignore", module="pokerkit")
    if reference := os.environ.get("DECKKIT_REFERENCE"):
        real_hands(Path(reference, "poker", "pluribus_600.phhs"))
    histories = list(map(random_history, range(HANDS)))
    site_hands = [random_hand(number)[0] for number in range(1, HANDS + 1)]
    with tempfile.TemporaryDirectory() as folder:
        phh, few, site = (Path(folder, name) for name in ("all.phhs", "few.phhs", "site.txt"))
        poker.write_phh(phh, histories)
        poker.write_phh(few, histories[:PEER_HANDS])
        site.write_text("".join(site_hands))
        few_site_hands = "".join(site_hands[:PEER_HANDS])

        def peer_phh() -> None:
            peer_replays(HandHistory.loads_all(few.read_text()))

        def peer_site() -> None:
            peer_replays(HandHistory.from_pokerstars(few_site_hands))

        ours = Work("PHH, short random hands", lambda: replay_all(phh), HANDS)
        compare(ours, Work("PokerKit", peer_phh, PEER_HANDS), 10, TURNS)
        ours = Work("PokerStars, random hands", lambda: replay_all(site), HANDS)
        compare(ours, Work("PokerKit", peer_site, PEER_HANDS), 10, TURNS)
        alone(Work("player_stats of PHH", lambda: poker.player_stats(poker.read_hands(phh)), HANDS))
        alone(Work("action_table of PHH", lambda: poker.action_table(poker.read_hands(phh)), HANDS))


if __name__ == "__main__":
    main()
