"""Reading the CSV files of reference figures that other programs computed."""

import csv

import attrs

from deckkit import blackjack as bj


def rows(reference, name):
    """Return the rows of one file, each as a dict by column name."""
    with (reference / "blackjack" / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def rules_of(row):
    """Return the rules that a row's columns describe."""
    fields = {name: text for name, text in row.items() if name in attrs.fields_dict(bj.Rules)}
    return bj.Rules(
        **{name: int(text) if text.isdigit() else text for name, text in fields.items()}
    )


def unseen_of(row, *shown):
    """Return a row's shoe in the form of ``unseen=``, less the cards that are shown."""
    return {label: int(row[f"n_{label}"]) - shown.count(label) for label in "A23456789T"}
