"""Reading the outside figures."""

import csv

import attrs

from deckkit import blackjack as bj


def rows(reference, name):
    with (reference / "blackjack" / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def rules_of(row):
    fields = {name: text for name, text in row.items() if name in attrs.fields_dict(bj.Rules)}
    return bj.Rules(
        **{name: int(text) if text.isdigit() else text for name, text in fields.items()}
    )


def unseen_of(row, *shown):
    return {label: int(row[f"n_{label}"]) - shown.count(label) for label in "A23456789T"}
