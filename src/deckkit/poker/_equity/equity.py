"""Each player's share of the pot, exactly where that is quick and by sampling otherwise."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from math import comb
from typing import TypeAlias

import attrs

from deckkit._support.blocks import MOST_TRIALS, Progress, in_blocks
from deckkit._support.checks import plural, quote, warn, whole_number
from deckkit.cards import Cards, CardsLike, from_codes
from deckkit.errors import ArgumentError
from deckkit.poker._equity import matchups
from deckkit.poker._equity.exact import planning
from deckkit.poker._equity.exact.planning import Shortcut, SpotPlan
from deckkit.poker._equity.pot_shares import CATEGORIES, EQUITY, TIE, WIN, Answer
from deckkit.poker._equity.question import HoldingLike, Question
from deckkit.poker._equity.sampled.sampler import Sampler
from deckkit.poker._equity.setting import Setting
from deckkit.poker._ranking.hand_order import Category
from deckkit.poker._ranking.rankings import HIGH, Ranking
from deckkit.randomness import RngLike, to_game_id

_QUICK_SECONDS = 1.0
"""Left to choose, ``equity`` samples rather than take longer than this."""

_Work: TypeAlias = Callable[[bool, Progress | None], Answer]
"""Works out the answer, given ``detail`` and ``progress``. A result keeps this, and runs it again
if it is asked for detail. It is made with ``partial``, so that results can be pickled."""


@attrs.frozen(slots=False)
class Equity:
    """What :func:`equity` returns. Each tuple has one number for each player.

    >>> from deckkit import poker
    >>> result = poker.equity(["AhKh", "AsKs"], board="2h 7h Jc 3d")
    >>> chances = result.equity[0], result.win[0], result.tie[0]
    >>> [round(chance, 3) for chance in chances]
    [0.602, 0.205, 0.795]
    """

    equity: tuple[float, ...]
    """The share of the pot that the player gets on average. These add up to 1."""
    win: tuple[float, ...]
    """The chance of taking the whole pot."""
    tie: tuple[float, ...]
    """The chance of taking a part of it."""
    exact: bool
    """Whether every deal was counted."""
    stderr: tuple[float, ...]
    """The standard error of each equity; 0 if it is exact."""
    trials: int | None
    """How many deals were sampled, if they were."""
    game_id: int | None
    """The ``rng`` that samples the same deals again, if any were."""
    _question: Question = attrs.field(repr=False, eq=False)
    _work: _Work = attrs.field(repr=False, eq=False)

    @cached_property
    def _detail(self) -> Answer:
        return self._work(True, None)

    @property
    def categories(self) -> tuple[dict[Category, float], ...]:
        """For each player, the chance of ending with each category that they can.

        The first use of this or :meth:`by_combination` goes over the same deals again.
        """
        return tuple(
            {
                category: chance
                for category, chance in zip(Category, row.tolist(), strict=True)
                if chance
            }
            for row in self._detail.figures[:, CATEGORIES:]
        )

    def by_combination(self, player: int) -> dict[Cards, float]:
        """Return the equity of each hand in a player's range that was dealt, best first."""
        player = whole_number("player", player, 0, len(self.equity) - 1)
        own = Setting(self._question).holdings.get(player)
        if own is None:
            raise ArgumentError(f"player {player} has too many possible hands to list")
        weights, shares = self._detail.by_holding[player]
        rows = weights.nonzero()[0]
        equities = dict(zip(rows.tolist(), (shares[rows] / weights[rows]).tolist(), strict=True))
        return {
            from_codes(own.cards[row].tobytes()): equities[row]
            for row in sorted(equities, key=lambda row: -equities[row])
        }


def equity(
    hands: Iterable[HoldingLike],
    *,
    board: CardsLike | None = None,
    dead: CardsLike = (),
    ranking: Ranking = HIGH,
    use: int | None = None,
    low: Ranking | None = None,
    exact: bool | None = None,
    trials: int | None = None,
    rng: RngLike = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> Equity:
    """Return what 2 to 10 players win once the board has five cards.

    :param hands: for each player, cards, a :class:`Range` or range notation. With ``use=2`` a hand
        has four to six cards, or is ``"random"``.
    :param dead: cards that are out of the deck.
    :param low: splits the pot with the best low hand under this ranking, if one qualifies.
    :param exact: by default the answer is exact if that takes about a second or less. ``True``
        insists on it, and warns first if the job is long. ``False`` samples.
    :param trials: how many deals to sample, if any are; by default up to a million.

    >>> from deckkit import poker
    >>> poker.equity(["AhKh", "QsQc"]).equity
    (0.4621445724..., 0.5378554275...)
    """
    question = Question(hands, board, dead, ranking, use, low)
    if exact not in (None, True, False):
        raise ArgumentError(f"exact must be True, False or None, not {quote(exact)}")
    if trials is not None:
        trials = whole_number("trials", trials, 2, MOST_TRIALS)
    # An rng that is given is checked, and drawn from, whether or not any deal is sampled.
    game_id = None if rng is None else to_game_id(rng)
    if exact is None or exact:
        count = planning.shortcut(question, workers)
        if count is not None:
            return _by_shortcut(question, count, workers, progress)
    setting = Setting(question)
    plan = None
    if exact is None:
        plan = _quick_plan(setting)
    elif exact:
        plan = _plan_with_warning(setting)
    if plan is not None:
        trials = game_id = None
        work = partial(plan.answer, workers)
    else:
        if game_id is None:
            game_id = to_game_id(None)
        sampler = Sampler(setting, game_id)
        if trials is None:
            trials = sampler.usual_trials()
        work = partial(sampler.answer, trials, workers)
    answer = work(False, progress)
    return Equity(
        equity=tuple(answer.figures[:, EQUITY].tolist()),
        win=tuple(answer.figures[:, WIN].tolist()),
        tie=tuple(answer.figures[:, TIE].tolist()),
        exact=plan is not None,
        stderr=tuple(answer.stderr.tolist()),
        trials=trials,
        game_id=game_id,
        question=question,
        work=work,
    )


def _by_shortcut(
    question: Question, count: Shortcut, workers: int, progress: Progress | None
) -> Equity:
    """Take a shortcut. It gives no detail, so the result will go the long way for that."""
    if progress is None and type(workers) is int and workers == 1:
        equities, wins, ties = count()
    else:  # As one block of all the boards, which checks these two arguments and reports progress.
        boards = comb(question.live_count, question.cards_to_come)
        [(equities, wins, ties)] = in_blocks(lambda *_: count(), boards, boards, workers, progress)
    return Equity(
        equity=tuple(equities),
        win=tuple(wins),
        tie=tuple(ties),
        exact=True,
        stderr=(0.0,) * len(equities),
        trials=None,
        game_id=None,
        question=question,
        work=partial(_the_long_way, question, workers),
    )


def _the_long_way(
    question: Question, workers: int, detail: bool, progress: Progress | None
) -> Answer:
    return _plan_with_warning(Setting(question)).answer(workers, detail, progress)


def _quick_plan(setting: Setting) -> SpotPlan | None:
    """Plan an exact answer, or return None if it would be slow."""
    everyone = matchups.of_everyone(setting, planning.QUICK_MATCHUPS)
    if everyone is None:
        return None
    plan = SpotPlan(setting, everyone)
    return plan if plan.seconds <= _QUICK_SECONDS else None


def _plan_with_warning(setting: Setting) -> SpotPlan:
    """Plan an exact answer for a user who insists on one, and warn if the job is long."""
    advice = "leave out exact=True to sample"
    plan = planning.plan_spot(setting, f": narrow the ranges, or {advice}")
    if plan.seconds > planning.LONG_SECONDS:
        boards = plural(setting.run_out_count(setting.spot.cards_to_come), "board")
        warn(
            f"an exact answer covers {len(plan.matchups.weights):,} match-ups of hands on {boards} "
            f"each, which may take {planning.duration(plan.seconds)} or more on one core: {advice}"
        )
    return plan
