"""Blackjack rounds, one at a time, beside the blackjack21 package. Both hit below 17."""

from measure import Work, compare, heading

# isort: split
import blackjack21

from deckkit import Deck
from deckkit import blackjack as bj

ROUNDS = 10_000


def peer_table() -> blackjack21.Table:
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=6)
    reshuffle = blackjack21.shoe_reset_hook(deck, 0.75)
    return blackjack21.Table([("Ada", 10)], deck, on_round_reset=reshuffle)


def peer_rounds() -> None:
    table = peer_table()
    for _ in range(ROUNDS):
        table.start_game()
        while table.state is blackjack21.GameState.PLAYERS_TURN:
            if table.current_hand.total < 17:
                table.hit()
            else:
                table.stand()


PEER = Work("blackjack21", peer_rounds, ROUNDS)


def hit_below_17(view: bj.View) -> bj.Action:
    return bj.Action.HIT if view.hand.total < 17 else bj.Action.STAND


def new_table() -> bj.Table:
    rules = bj.Rules(insurance=False)  # The peer offers no insurance.
    return bj.Table(rules, [bj.Player("Ada", 10**9)])


def direct_rounds() -> None:
    table = new_table()
    for _ in range(ROUNDS):
        table.deal([10])
        while table.turn is not None:
            table.play("hit" if table.hand.total < 17 else "stand")


def bot_rounds() -> None:
    table = new_table()
    for _ in range(ROUNDS):
        table.play_round([10], hit_below_17)


def one_large_round(players: int) -> Work:
    seated = [bj.Player(f"Player {number}", 100) for number in range(players)]

    def play() -> None:
        table = bj.Table(bj.Rules(), seated, deck=Deck(decks=1000, rng=1))
        table.play_round([10] * players, hit_below_17)

    return Work(f"seats of a round of {players:,}", play, players)


def main() -> None:
    heading("Blackjack table")
    compare(Work("Table, deal and play", direct_rounds, ROUNDS), PEER, target=1, repeats=15)
    compare(Work("Table, a bot reading views", bot_rounds, ROUNDS), PEER, target=1, repeats=15)
    # A ratio of 1 or more shows that the cost of a seat does not grow with the table.
    compare(one_large_round(2500), one_large_round(250))


if __name__ == "__main__":
    main()
