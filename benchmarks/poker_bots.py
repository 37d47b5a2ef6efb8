"""The poker bot against simple players, heads-up over duplicate deals of 100 big blinds."""

from measure import heading

# isort: split
import argparse
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache

import numpy as np

from deckkit import Cards, deal_batch, duplicate_match, poker

BIG_BLIND = 2
STACK = 200


def usual_draw(view: poker.View) -> poker.Action:
    """The simple players draw sensibly: they keep made hands and pairs, or else two high cards."""
    ranks = Counter(card.rank for card in view.cards)
    if poker.evaluate(view.cards).category >= poker.Category.STRAIGHT:
        return poker.Draw()
    return poker.Draw([card for card in view.cards.sorted() if ranks[card.rank] == 1][:3])


def raise_by(view: poker.View, share: float) -> poker.Action:
    legal = view.legal_actions
    if legal.min_raise_to is None:
        return poker.Call()
    amount = view.seats[view.seat].bet + legal.to_call + round(share * (view.pot + legal.to_call))
    return poker.RaiseTo(min(max(amount, legal.min_raise_to), legal.max_raise_to))


def random_player(view: poker.View) -> poker.Action:
    legal = view.legal_actions
    if legal.draws:
        return random.choice(legal.draws)
    kinds = [poker.Call()]
    if legal.can_fold:
        kinds.append(poker.Fold())
    if legal.min_raise_to:
        kinds.append(poker.RaiseTo(random.randint(legal.min_raise_to, legal.max_raise_to)))
    return random.choice(kinds)


def always_call(view: poker.View) -> poker.Action:
    return usual_draw(view) if view.legal_actions.draws else poker.Call()


def always_raise(view: poker.View) -> poker.Action:
    return usual_draw(view) if view.legal_actions.draws else raise_by(view, 2 / 3)


@lru_cache(maxsize=1000)
def equity_against_random(cards: Cards, board: Cards) -> float:
    """Sample it. A hand of five is taken as it stands, without any draw."""
    if len(cards) == 5:
        mine = poker.strength(cards)
        theirs = poker.evaluate_batch(deal_batch(1000, 5, dead=cards, rng=1))
    else:
        dealt = deal_batch(1000, 7 - len(board), dead=cards + board, rng=1)
        mine = poker.evaluate_batch(dealt[:, 2:], board=cards + board)
        theirs = poker.evaluate_batch(dealt, board=board)
    return (np.mean(mine > theirs) + np.mean(mine >= theirs)) / 2


def honest(view: poker.View) -> poker.Action:
    """Bet and call by equity against a random hand, and never bluff."""
    legal = view.legal_actions
    if legal.draws:
        return usual_draw(view)
    equity = equity_against_random(view.cards, view.board)
    if equity > 0.7:
        return raise_by(view, 2 / 3)
    calls = equity > max(0.5, legal.to_call / (view.pot + legal.to_call))
    return poker.Call() if calls or not legal.to_call else poker.Fold()


def match(game: str, rival, deals: int) -> str:
    """Report the bot's winnings against a rival, or with ``None`` its bluffs against itself."""
    random.seed(1)
    bot = poker.Opponent(rng=1)
    bets = Counter()
    times = []

    def watched(view: poker.View) -> poker.Action:
        start = time.perf_counter()
        decision = bot.decide(view)
        times.append(time.perf_counter() - start)
        is_last_round = view.street == (1 if game == "draw" else 3)
        if (
            is_last_round
            and decision.reason in ("value", "bluff")
            and not view.legal_actions.to_call
        ):
            size = min(
                (0.5, 0.75, 1), key=lambda size: abs(size - decision.action.amount / view.pot)
            )
            bets[size, decision.reason] += 1
        return decision.action

    def deal(game_id: int) -> poker.Table:
        table = poker.Table(poker.Rules(game=game), [STACK, STACK], rng=game_id)
        table.deal()
        return table

    def per_100(table: poker.Table) -> list[float]:
        """Pay an all-in at its equity, which takes out some of the luck."""
        results = poker.hand_results(table.history())
        by_name = dict(zip(results["player"], results["adjusted_net"], strict=True))
        return [100 * by_name[f"Seat {seat}"] / BIG_BLIND for seat in (0, 1)]

    result = duplicate_match(
        deal, [watched, watched if rival is None else rival], per_100, deals, rng=1
    )
    if rival is None:
        made = {size: bets[size, "bluff"] + bets[size, "value"] for size in (0.5, 0.75, 1)}
        shares = [
            f"{size} pot {bets[size, 'bluff'] / count:.0%} of {count}"
            for size, count in made.items()
            if count
        ]
        speed = f"{np.mean(times) * 1e3:.1f} ms a decision"
        return f"{game:<7}last-round bluffs against itself: {', '.join(shares)}; {speed}"
    low, high = result.interval()
    figure = f"{result.mean[0]:+7.0f} bb/100 ({low:+.0f} to {high:+.0f})"
    return f"{game:<7}{rival.__name__:<14}{figure}  above zero: {'met' if low > 0 else 'MISSED'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=4000)
    parser.add_argument("--games", nargs="+", default=["holdem", "draw"])
    parser.add_argument("--only", help="one rival, such as honest")
    options = parser.parse_args()
    deals = options.deals
    heading(f"Poker bot, {deals:,} deals played both ways")
    rivals = random_player, always_call, always_raise, honest, None
    with ProcessPoolExecutor() as pool:
        jobs = [
            pool.submit(match, game, rival, deals)
            for game in options.games
            for rival in rivals
            if options.only in (None, getattr(rival, "__name__", "itself"))
        ]
        for job in jobs:
            print(job.result(), flush=True)


if __name__ == "__main__":
    main()
