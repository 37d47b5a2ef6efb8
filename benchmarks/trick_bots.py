"""The Hearts, Euchre and Spades bots against weaker players, over duplicate deals."""

from measure import heading

# isort: split
import random
import statistics
import time

from deckkit import Rank, Suit, duplicate_match, play_bots, tricks

DEALS = 1000
MATCHES = 100


def at_random(view):
    return random.choice(view.legal_actions)


def naive_spades(view):
    """Bid the aces, kings and long spades; win each trick as cheaply as possible, or play low."""
    if view.phase == "bid":
        high_cards = sum(1 for card in view.cards if card.rank >= Rank.KING)
        spades = sum(1 for card in view.cards if card.suit is Suit.SPADES)
        wanted = max(1, high_cards + max(0, spades - 3))
        return min(view.legal_actions, key=lambda bid: abs(bid - wanted))
    cards = sorted(view.playable, key=lambda card: (card.suit is Suit.SPADES, card.rank))
    if not view.trick.plays:
        return max(cards, key=lambda card: card.rank)
    return next((card for card in cards if view.trick.would_win(card)), cards[0])


def match(name, kind, bots, margin) -> None:
    """Print the first bot's mean ``margin(points, seat)``, its interval and the speed."""

    def deal(game_id):
        game = kind(rng=game_id)
        game.deal()
        return game

    start = time.perf_counter()
    result = duplicate_match(
        deal, bots, lambda game: [margin(game.results, seat) for seat in range(4)], DEALS, rng=1
    )
    low, high = result.interval()
    speed = 4 * DEALS / (time.perf_counter() - start)
    print(f"{name:<52}{result.mean[0]:+.2f} ({low:+.2f} to {high:+.2f}); {speed:,.0f} hands/s")


def over_other_side(points, seat):
    return points[seat] - points[seat - 1]


def spades_matches(name, opponent) -> None:
    """Print how whole matches to 500 go for the bots in seats 0 and 2, where bags carry over."""
    lengths, contracts_made, nils_made, bags = [], [], [], []
    wins = 0
    for game_id in range(MATCHES):
        game = tricks.Spades(rng=game_id)
        while not game.winners:
            game.deal()
            play_bots(game, [tricks.spades_bot, opponent] * 2)
            takers = [trick.best.seat for trick in game.tricks]
            extra = takers.count(0) + takers.count(2) - game.bids[0] - game.bids[2]
            contracts_made.append(extra >= 0)
            bags.append(max(0, extra))
            nils_made += [seat not in takers for seat in (0, 2) if game.bids[seat] == 0]
        lengths.append(game.hands_dealt)
        if 0 in game.winners:
            wins += 1
    print(
        f"{name}: won {wins} of {MATCHES} matches, "
        f"of {statistics.mean(lengths):.1f} hands on average and {max(lengths)} at most; "
        f"made {statistics.mean(contracts_made):.0%} of bids and "
        f"{statistics.mean(nils_made):.0%} of {len(nils_made)} nils; "
        f"{statistics.mean(bags):.2f} bags a hand"
    )


def main() -> None:
    heading(f"Trick bots, {DEALS:,} deals in each of four seatings")
    random.seed(1)
    match(
        "Hearts: fewer points a hand than the others' mean",
        tricks.Hearts,
        [tricks.hearts_bot, *[at_random] * 3],
        lambda points, seat: (sum(points) - points[seat]) / 3 - points[seat],
    )
    match(
        "Euchre: more points a hand than the other side",
        tricks.Euchre,
        [tricks.euchre_bot, at_random] * 2,
        over_other_side,
    )
    for name, opponent in [("random play", at_random), ("naive play", naive_spades)]:
        bots = [tricks.spades_bot, opponent] * 2
        match(f"Spades: more points a hand than {name}", tricks.Spades, bots, over_other_side)
    spades_matches("Spades against naive play", naive_spades)
    spades_matches("Spades against itself", tricks.spades_bot)


if __name__ == "__main__":
    main()
