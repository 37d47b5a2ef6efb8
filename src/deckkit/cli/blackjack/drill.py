"""``deckkit drill``: practice questions, with the mistakes listed at the end."""

import time
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from itertools import islice
from typing import Annotated

import typer

from deckkit import RandomStream
from deckkit import blackjack as bj
from deckkit.cli.blackjack import drill_questions
from deckkit.cli.blackjack.drill_questions import Question
from deckkit.cli.blackjack.options import ChartFile, System, read_count
from deckkit.cli.shared import options
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.terminal import Quit, Terminal
from deckkit.errors import ArgumentError
from deckkit.randomness import to_game_id


class Subject(StrEnum):
    STRATEGY = "strategy"
    COUNT = "count"
    INDICES = "indices"


@takes_rules(bj.Rules)
def drill(
    rules: bj.Rules,
    subject: Annotated[Subject, typer.Argument(help="What to practise.")] = Subject.STRATEGY,
    questions: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many.")] = 20,
    chart_file: ChartFile = None,
    count: System = "hi-lo",
    top: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many of the best index plays to ask.")
    ] = 18,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
    encoding: options.Encoding = None,
) -> None:
    """Practise blackjack's basic strategy, the running count or index plays."""
    if chart_file is not None and subject is not Subject.STRATEGY:
        raise ArgumentError(f"--chart is for the strategy drill, not for {subject}")
    terminal = Terminal(text_suits=bool(text_suits), color=color is not False)
    system = read_count(count)
    game_id = to_game_id(game_id)
    random = RandomStream(game_id)
    if subject is Subject.STRATEGY:
        chart = (
            bj.basic_strategy(rules)
            if chart_file is None
            else bj.Chart.read(chart_file, encoding=encoding)
        )
        source = drill_questions.on_strategy(terminal, rules, chart, random)
    elif subject is Subject.COUNT:
        source = drill_questions.on_the_count(terminal, rules, system, game_id)
    else:
        with terminal.progress("Solving") as progress:
            plays = bj.indices(rules, system, progress=progress)[:top]
        if not plays:
            raise ArgumentError("this count has no index play worth learning under these rules")
        source = drill_questions.on_indices(system, plays, random)
    terminal.say(f"{rules}\nType q to stop.\n")
    _ask(terminal, islice(source, questions))
    terminal.say(f"Game ID: {game_id}")


def _ask(terminal: Terminal, questions: Iterator[Question]) -> None:
    """Ask until the questions or the person's patience run out, and then sum up."""
    mistakes = []
    answered, seconds = 0, 0.0
    with suppress(Quit, KeyboardInterrupt):
        for question in questions:
            asked_at = time.monotonic()
            given = terminal.ask(question.prompt, question.read)
            seconds += time.monotonic() - asked_at
            answered += 1
            if given == question.answer:
                terminal.say(("Right.\n", "green"))
                continue
            right = f"{question.answer} ({question.reason})" if question.reason else question.answer
            terminal.say((f"No: {right}.\n", "yellow"))
            mistakes.append([question.topic, given, right])
    if not answered:
        return
    score = f"{answered - len(mistakes)} of {answered} right"
    terminal.say((score, "bold"), f", in {seconds / answered:.1f} seconds each.")
    if mistakes:
        terminal.say()
        terminal.table(["Mistake", "You said", "Right"], mistakes, left=3)
        terminal.say()
