"""What does a 6:5 blackjack payout cost me, and can counting beat this table?"""

import argparse

from deckkit import blackjack as bj

BET = 25
ROUNDS_AN_HOUR = 80
RAMP = {1: 2, 2: 4, 3: 8, 4: 12}  # From each true count up, the units to bet.
PLAYS_LEARNED = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30_000_000, help="rounds to simulate")
    rounds = parser.parse_args().rounds
    if rounds < 1000:
        parser.error("--rounds must be at least 1000")

    for pays in ("3:2", "6:5"):
        rules = bj.Rules(hit_soft_17=True, blackjack_pays=pays)
        edge = bj.house_edge(rules, strategy=bj.basic_strategy(rules))
        print(f"{rules}\n  Basic strategy loses {edge:.2%} of each bet:", end=" ")
        print(f"${edge * BET * ROUNDS_AN_HOUR:.2f} an hour at ${BET} and {ROUNDS_AN_HOUR} rounds.")

        plays = bj.indices(rules, "hi-lo", bets=RAMP)[:PLAYS_LEARNED]
        result = bj.simulate(rules, rounds, count="hi-lo", deviations=plays, bets=RAMP, rng=1)
        print(f"  Hi-Lo, betting 1 to 12 units, nets {100 * result.mean:+.2f}", end=" ")
        margin = 1.96 * result.stderr  # For 95% confidence.
        print(f"+/- {100 * margin:.2f} units in 100 rounds.")
        if result.mean > 2 * result.stderr:
            bankroll = result.bankroll_for(0.05)
            print(f"  Counting wins; a 5% risk of ruin takes {bankroll:,.0f} units.")
        elif result.mean < -2 * result.stderr:
            print("  Counting loses.")
        else:
            print("  Too close to call.")


if __name__ == "__main__":
    main()
