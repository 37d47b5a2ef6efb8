"""Each player's share of the pot, exactly where that is quick and by sampling otherwise."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from math import comb
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

import attrs
import numpy as np

from deckkit._support.blocks import MOST_TRIALS, Progress, in_blocks
from deckkit._support.checks import plural, quote, warn, whole_number
from deckkit.arrays import FloatArray
from deckkit.cards import Cards, CardsLike, from_codes
from deckkit.errors import ArgumentError
from deckkit.poker._equity import (
    exact_enumerated,
    exact_heads_up,
    exact_preflop,
    matchups,
    run_out_counts,
)
from deckkit.poker._equity.players import HoldingLike
from deckkit.poker._equity.pot_shares import CATEGORIES, EQUITY, TIE, WIN
from deckkit.poker._equity.question import Question
from deckkit.poker._equity.sampling import Sampler
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.rankings import HIGH, Ranking
from deckkit.randomness import RngLike, to_game_id

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Left to choose, equity is exact within the quick limits. With exact=True it warns of a long job,
# and refuses one with more than the most match-ups.
_QUICK_SECONDS = 1.0
_QUICK_MATCHUPS = 2**18
_LONG_SECONDS = 20.0
_MOST_MATCHUPS = 2**23


class _Totals(NamedTuple):
    """The answer to a question, however it was found."""

    figures: FloatArray
    """In shape (players, figures), as chances."""
    stderr: FloatArray
    by_holding: Sequence[FloatArray]
    """With detail, two rows for each player: each holding's weight, and its weighted shares."""


_Plan: TypeAlias = Callable[[bool, Progress | None], _Totals]
"""Works out the answer, given ``detail`` and ``progress``. A result keeps its plan, and runs it
again if it is asked for detail. Plans are made with ``partial``, so that results can be pickled."""
_Count: TypeAlias = Callable[[], list[list[float]]]
"""Works out the players' equities, their chances to win, and their chances to tie."""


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
    _plan: _Plan = attrs.field(repr=False, eq=False)

    @cached_property
    def _detail(self) -> _Totals:
        return self._plan(True, None)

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
        own = self._question.holdings[player]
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
    plan = None
    if exact is None or exact:
        count = _quick_count(question, workers)
        if count is not None:
            return _counted(question, count, workers, progress)
        plan = _exact_plan(question, workers, insist=bool(exact))
    is_exact = plan is not None
    if plan is None:
        if game_id is None:
            game_id = to_game_id(None)
        sampler = Sampler(question, game_id)
        if trials is None:
            trials = sampler.usual_trials()
        plan = partial(_sampled_totals, sampler, trials, workers)
    totals = plan(False, progress)
    return Equity(
        equity=tuple(totals.figures[:, EQUITY].tolist()),
        win=tuple(totals.figures[:, WIN].tolist()),
        tie=tuple(totals.figures[:, TIE].tolist()),
        exact=is_exact,
        stderr=tuple(totals.stderr.tolist()),
        trials=None if is_exact else trials,
        game_id=None if is_exact else game_id,
        question=question,
        plan=plan,
    )


def _quick_count(question: Question, workers: int) -> _Count | None:
    """Return a short cut to the exact answer, if there is one for this question."""
    if not question.is_holdem_after_flop:
        return None
    hands, board, known = question.known_hands, question.board_codes, question.known_codes
    if len(hands) == len(question.players):
        return partial(run_out_counts.shares, hands, board, known)
    if len(question.players) > 2:
        return None
    if hands and any(question.is_random) and not question.cards_to_come:
        hand_is_first = question.is_random[1]
        count = run_out_counts.river_shares_against_random
        return partial(count, hands[0], board, known, hand_is_first)
    return exact_heads_up.plan(question, _QUICK_MATCHUPS, workers)


def _counted(question: Question, count: _Count, workers: int, progress: Progress | None) -> Equity:
    """Take a short cut. It gives no detail, so the result keeps a plan that goes the long way."""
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
        plan=partial(_plan_and_run, question, workers),
    )


def _plan_and_run(
    question: Question, workers: int, detail: bool, progress: Progress | None
) -> _Totals:
    plan = _exact_plan(question, workers, insist=True)
    return cast("_Plan", plan)(detail, progress)  # There is always one for those who insist.


def _exact_plan(question: Question, workers: int, *, insist: bool) -> _Plan | None:
    """Plan an exact answer, or return None if it would be slow and the user does not insist."""
    holdings = [own for own in question.holdings if own is not None]
    groups = []
    if len(holdings) == len(question.players):
        most = _MOST_MATCHUPS if insist else _QUICK_MATCHUPS
        groups = matchups.in_groups(dict(enumerate(holdings)), most)
    if len(groups) != 1:
        if insist:
            raise ArgumentError(
                f"an exact answer would take more than {_MOST_MATCHUPS:,} match-ups of hands: "
                "narrow the ranges, or leave out exact=True to sample"
            )
        return None
    [everyone] = groups
    picks = everyone.picks[np.argsort(everyone.players)]  # Back into the order they were given in.
    firsts, classes = matchups.merge_suits(question, holdings, picks)

    method = exact_preflop if exact_preflop.applies(question) else exact_enumerated
    seconds = method.seconds(question, holdings, len(firsts))
    if not insist and seconds > _QUICK_SECONDS:
        return None
    if method is exact_preflop and question.use is not None:
        seconds *= exact_preflop.OMAHA_SLOWDOWN
    if insist and seconds > _LONG_SECONDS:
        _warn_of_size(question, picks.shape[1], seconds)
    play_classes = partial(method.figures, question, holdings, picks[:, firsts])
    return partial(_exact_totals, play_classes, picks, everyone.weights, classes, workers)


def _warn_of_size(question: Question, matchup_count: int, seconds: float) -> None:
    boards = comb(len(question.live) - question.cards_in_ranges, question.cards_to_come)
    duration = "a minute" if seconds < 90 else f"{seconds / 60:,.0f} minutes"
    warn(
        f"an exact answer covers {matchup_count:,} match-ups of hands on {plural(boards, 'board')} "
        f"each, which may take {duration} or more on one core: leave out exact=True to sample"
    )


def _exact_totals(
    play_classes: Callable[[bool, int, Progress | None], FloatArray],
    picks: NDArray[np.int32],
    weights: FloatArray,
    classes: NDArray[np.intp],
    workers: int,
    detail: bool,
    progress: Progress | None,
) -> _Totals:
    """Play one match-up of each class, and average over all the match-ups by their weights."""
    figures = play_classes(detail, workers, progress)  # In shape (players, classes, figures).
    boards = figures[:, :, EQUITY].sum(axis=0)  # Each board hands out one whole pot.
    figures /= boards[:, None]
    by_holding = []
    if detail:
        for chosen, own_figures in zip(picks, figures, strict=True):
            shares = weights * own_figures[classes, EQUITY]
            by_holding.append(
                np.array([np.bincount(chosen, weights), np.bincount(chosen, shares)], float)
            )
    class_chances = np.bincount(classes, weights) / weights.sum()
    mean = np.einsum("pcf,c->pf", figures, class_chances)
    return _Totals(mean, np.zeros(len(picks)), by_holding)


def _sampled_totals(
    sampler: Sampler, trials: int, workers: int, detail: bool, progress: Progress | None
) -> _Totals:
    sample = sampler.run(trials, detail, workers, progress)
    figures = sample.figures / trials
    variance = np.maximum(sample.squares / trials - figures[:, EQUITY] ** 2, 0)
    return _Totals(figures, np.sqrt(variance / (trials - 1)), sample.by_holding)
