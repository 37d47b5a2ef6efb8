"""Hands of no-limit hold'em between six random players, beside PokerKit."""

from measure import Work, compare, heading

# isort: split
import random

from pokerkit import Automation, NoLimitTexasHoldem

from deckkit import poker

HANDS, PEER_HANDS, STACKS = 3000, 150, [200] * 6


def hands() -> None:
    chooser, table = random.Random(1), poker.Table(poker.Rules(), STACKS)
    for _ in range(HANDS):
        for seat, chips in enumerate(STACKS):
            table.leave(seat)
            table.join(chips)
        table.deal()
        while table.turn is not None:
            legal, roll = table.legal_actions, chooser.random()
            if roll < 1 / 3 and legal.can_fold:
                table.play(poker.Fold())
            elif roll > 2 / 3 and legal.min_raise_to:
                table.play(poker.RaiseTo(chooser.randint(legal.min_raise_to, legal.max_raise_to)))
            else:
                table.play(poker.Call())


def peer_hands() -> None:
    chooser, game = random.Random(1), NoLimitTexasHoldem(tuple(Automation), True, 0, (1, 2), 2)
    for _ in range(PEER_HANDS):
        state = game(STACKS, len(STACKS))
        while state.status:
            roll = chooser.random()
            if roll < 1 / 3 and state.can_fold():
                state.fold()
            elif roll > 2 / 3 and (least := state.min_completion_betting_or_raising_to_amount):
                state.complete_bet_or_raise_to(
                    chooser.randint(least, state.max_completion_betting_or_raising_to_amount)
                )
            else:
                state.check_or_call()


def main() -> None:
    heading("Poker table")
    compare(
        Work("Table, six random players", hands, HANDS),
        Work("PokerKit", peer_hands, PEER_HANDS),
        25,
        repeats=5,
    )


if __name__ == "__main__":
    main()
