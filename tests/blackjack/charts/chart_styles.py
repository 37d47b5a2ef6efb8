"""Random charts, and a writer that puts them in many styles. It shares no code with the reader."""

import csv
import io

from hypothesis import strategies as st

UPCARDS = "23456789TA"
WORDS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Ace"]
NAMES = dict(zip(UPCARDS, WORDS, strict=True))
HANDS = [
    *(("hard", str(total)) for total in range(5, 22)),
    *(("soft", str(total)) for total in range(13, 22)),
    *(("pair", card) for card in UPCARDS),
]
CODES = ["H", "S", "Dh", "Ds", "Rh", "Rs"]
PAIR_CODES = [*CODES, "P", "Ph", "Ps", "Pd", "Rp"]


def random_chart(random):
    """Cells by ``(kind, hand)``: anything at all, but often with the usual plain rows."""
    chart = {
        hand: random.choices(PAIR_CODES if hand[0] == "pair" else CODES, k=10) for hand in HANDS
    }
    # Aces that never split could as well be the row for soft 12.
    chart["pair", "A"][random.randrange(10)] = random.choice(["P", "Ph", "Rp"])
    for total in range(5, random.choice([5, 9])):
        chart["hard", str(total)] = ["H"] * 10
    for kind in ("hard", "soft"):
        for total in range(random.choice([17, 19, 21]), 22):
            chart[kind, str(total)] = ["S"] * 10
    return chart


def plain_csv(chart):
    lines = [["kind", "hand", *UPCARDS], *([*hand, *chart[hand]] for hand in HANDS)]
    return "".join(",".join(line) + "\n" for line in lines)


def with_10(card):
    return card.replace("T", "10")


def kicker(total):
    return int(total) - 11


def spelled(*spellings):
    return dict(zip(PAIR_CODES, spellings, strict=True)).get


CELLS = [
    str,
    lambda code: "/".join(code.upper()),
    spelled("H", "St", "D", "DS", "Uh", "Us", "SP", "P/H", "P/S", "P/D", "Usp"),
    spelled(
        "hit", "stay", "double down/hit", "Dbl/Stand", "Surrender or hit", "sur/stand", "split",
        "split/hit", "split/stand", "split/double", "surrender/split",
    ),
    spelled(
        "Hit", "Stand", "Double if allowed, otherwise hit", "double_else_stand",
        "Surrender (else hit)", "surrender, if not allowed then stand", "Split",
        "split if DAS, else hit", "split if double after split is allowed, otherwise stand",
        "split if DAS, else double", "surrender, else split",
    ),
]  # fmt: skip
HEADINGS = [
    str,
    with_10,
    NAMES.get,
    "Dealer {}".format,
    lambda card: f"vs_{with_10(card)}",
    lambda card: {"T": "10.0", "A": "1.0"}.get(card, f"{card}.0"),
    lambda card: {"T": "10/J/Q/K", "A": "A (11)"}.get(card, card),
]
LABELS = {
    "hard": [str, "Hard {}".format, "H{}".format, "hard_{}".format],
    "soft": [
        "soft {}".format,
        "S{}".format,
        "{}s".format,
        lambda total: f"A{kicker(total)}",
        lambda total: f"A,{kicker(total)}",
        lambda total: f"{kicker(total)}-Ace",
        lambda total: f"A-{kicker(total)} ({total})",
    ],
    "pair": [
        "pair {}".format,
        "P{}".format,
        "{0}{0}".format,
        "{0}-{0}".format,
        lambda card: f"{with_10(card)},{with_10(card)}",
        lambda card: f"({card}, {card})",
        lambda card: f"Pair of {with_10(card)}s",
        lambda card: f"{NAMES[card]}s",
    ],
}
TITLES = [
    {"hard": "hard", "soft": "soft", "pair": "pair"},
    {"hard": "Hard totals", "soft": "Soft totals", "pair": "Pair splitting"},
    {"hard": "# Player's hard hands", "soft": "# Player's soft hands", "pair": "# Splits"},
]
NOTES = ["", "", "4", "12", "soft 17", "see A7", "hard to recall", "pair", "8,8"]

styles = st.fixed_dictionaries(
    {
        "layout": st.sampled_from(["down", "stacked", "beside", "across", "long"]),
        "kinds": st.sampled_from(["in labels", "titles", "column"]),
        "order": st.permutations(["hard", "soft", "pair"]),
        "cell": st.sampled_from(CELLS),
        "heading": st.sampled_from(HEADINGS),
        "labels": st.fixed_dictionaries({kind: st.sampled_from(LABELS[kind]) for kind in LABELS}),
        "titles": st.sampled_from(TITLES),
        "upcards": st.sampled_from([UPCARDS, "A23456789T", "AT98765432", "23456789TJQKA"]),
        "lowest": st.sampled_from([None, "8", "8 or less", "<=8", "<9", "5-8", "4 to 8"]),
        "highest": st.sampled_from([None, "19", "19+", "19 and up", ">18", "21-19"]),
        "delimiter": st.sampled_from(",;\t|│"),
        "case": st.sampled_from([str, str.lower, str.upper]),
    }
    | dict.fromkeys(["descending", "numbered", "notes", "legend", "kickers"], st.booleans())
)


def labelled_rows(chart, kind, style):
    """The label and the cells of each row for one kind of hand."""
    rows = {hand: cells for (own, hand), cells in chart.items() if own == kind}
    runs = [("lowest", ["5", "6", "7", "8"], "H"), ("highest", ["19", "20", "21"], "S")]
    for end, totals, code in runs if kind == "hard" else ():
        if style[end] and all(rows[total] == [code] * 10 for total in totals):
            rows = {hand: cells for hand, cells in rows.items() if hand not in totals}
            rows[style[end]] = [code] * 10
    if style["kinds"] != "in labels" and kind == "soft" and style["kickers"]:
        rows = {str(kicker(total)): cells for total, cells in rows.items()}
    label = style["labels"][kind] if style["kinds"] == "in labels" else str
    if kind == "hard" and style["kinds"] == "in labels" and style["order"][0] != "hard":
        label = "hard {}".format  # A bare total would belong to the kind before it.
    found = [(label(hand) if hand.isalnum() or label is str else f"hard {hand}", cells)
             for hand, cells in rows.items()]  # fmt: skip
    return found[::-1] if style["descending"] else found


def table(chart, kinds, style, random):
    """A heading and its lines, without a title."""
    upcards = style["upcards"]
    heads = [card if card in "JQK" else style["heading"](card) for card in upcards]
    is_long = style["layout"] == "long"
    has_column = style["kinds"] == "column"
    lines = [
        [*(["Type"] if has_column else []), "Hand", *(["Dealer", "Move"] if is_long else heads)]
    ]
    for kind in kinds:
        if style["kinds"] == "titles" and len(kinds) > 1:
            lines.append([style["titles"][kind]])
        for label, cells in labelled_rows(chart, kind, style):
            start = [kind, label] if has_column else [label]
            texts = [
                style["cell"](cells[UPCARDS.index("T" if up in "JQK" else up)]) for up in upcards
            ]
            if is_long:
                lines += [[*start, head, text] for head, text in zip(heads, texts, strict=True)]
            else:
                lines.append(start + texts)
    if style["notes"]:
        lines = [[*line, random.choice(NOTES)] if len(line) > 1 else line for line in lines]
        lines[0][-1] = "Notes"
    if style["numbered"]:
        lines = [[str(at or "") if len(line) > 1 else "", *line] for at, line in enumerate(lines)]
    return lines


def styled_lines(chart, style, random):
    """The whole file, as lists of fields."""
    layout = style["layout"]
    if layout == "across":
        style = style | {"kinds": "in labels", "numbered": False}
        lines = list(map(list, zip(*table(chart, style["order"], style, random), strict=True)))
    elif layout in ("down", "long"):
        lines = table(chart, style["order"], style, random)
    else:
        style = style | {"notes": style["notes"] and layout == "stacked"}
        parts = [
            [[style["titles"][kind]], *table(chart, [kind], style, random)]
            for kind in style["order"]
        ]
        lines = [line for part in parts for line in part]
        if layout == "beside":
            lines = [[] for _ in range(max(map(len, parts)))]
            for part in parts:
                width = len(part[1]) + 1
                for at, line in enumerate(lines):
                    line += [*(part[at] if at < len(part) else []), *[""] * width][:width]
    if style["legend"]:
        lines = [["Dealer stands on soft 17"], [], *lines, [], ["H = hit", "P = split"], ["S17"]]
    return lines


surrender_styles = st.fixed_dictionaries(
    {
        "upcards": st.sampled_from(["T", "TA", "9TA", "AT9", "89TA", "789TA", UPCARDS]),
        "marks": st.sampled_from(
            [("Y", "N"), ("R", ""), ("SUR", "-"), ("X", ""), ("x", "N"), ("✓", ""), ("✓", "✗"),
             ("1", "0"), ("Yes", "No")]
        ),
        "title": st.sampled_from(["Surrender", "Late surrender"]),
        "corner": st.sampled_from([None, "", "Hand"]),  # None puts the title there.
        "label": st.sampled_from([str, "Hard {}".format]),
        "indent": st.sampled_from([0, 7]),
        "comes_first": st.booleans(),
    }
)  # fmt: skip


def take_out_surrenders(chart, style, random):
    """Give a chart surrenders for 15 and 16. Return it, it without them, and their table."""
    whole = {hand: list(cells) for hand, cells in chart.items()}
    rest = {hand: list(cells) for hand, cells in chart.items()}
    yes, no = style["marks"]
    indent = [""] * style["indent"]
    heading = [*indent, *map(with_10, style["upcards"])]
    if style["corner"] is None:
        lines = [[style["title"], *heading]]
    else:
        lines = [[style["title"]], [style["corner"], *heading]]
    for total in ("16", "15"):
        marks = []
        for upcard in style["upcards"]:
            surrenders = (total, upcard) == ("16", "T") or random.random() < 0.5
            otherwise = random.choice("HS")
            column = UPCARDS.index(upcard)
            rest["hard", total][column] = otherwise
            whole["hard", total][column] = f"R{otherwise.lower()}" if surrenders else otherwise
            marks.append(yes if surrenders else no)
        lines.append([style["label"](total), *indent, *marks])
    return whole, rest, lines


def as_text(lines, style):
    text = io.StringIO()
    csv.writer(text, delimiter=style["delimiter"]).writerows(lines)
    return style["case"](text.getvalue())
