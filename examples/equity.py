"""How does a hand stand against a range on the flop, and which hands of the range beat it?"""

import argparse

from deckkit import DeckkitError, poker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hand", nargs="?", default="AhKh")
    parser.add_argument("range", nargs="?", default="99+,AJs+,KQs")
    parser.add_argument("--board", default="Kd 9h 4h")
    options = parser.parse_args()
    try:
        result = poker.equity([options.hand, options.range], board=options.board)
    except DeckkitError as error:
        parser.error(str(error))

    precision = "exactly" if result.exact else f"give or take {2 * result.stderr[0]:.1%}"
    print(f"Your equity is {result.equity[0]:.1%} ({precision}). You end with:")
    for category, chance in result.categories[0].items():
        print(f"  {category.label:<16}{chance:6.1%}")
    print("The hands that do best against you:")
    for hand, equity in list(result.by_combination(1).items())[:5]:
        print(f"  {hand:<16}{equity:6.1%}")


if __name__ == "__main__":
    main()
