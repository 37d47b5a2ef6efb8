"""Long work in blocks: threads, progress and bounded memory."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import numpy as np

from deckkit._support.checks import quote, whole_number
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Progress: TypeAlias = Callable[[int, int], object]

_Result = TypeVar("_Result")
MOST_TRIALS = 10**12
_MOST_WORKERS = 1024
_EXECUTOR_WINDOW = 64


def in_blocks(
    job: Callable[[int, int], _Result],
    total: int,
    block: int,
    workers: int = 1,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Iterator[_Result]:
    """Yield ``job(start, stop)`` for each block of ``range(total)``, in order.

    Progress is reported on the caller's thread, and the first block to fail raises first.
    """
    workers = whole_number("workers", workers, 1, _MOST_WORKERS)
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function of done and total, not {quote(progress)}")
    _keep_freed_memory()
    spans = ((start, min(start + block, total)) for start in range(0, total, block))
    if executor is not None:
        if not callable(getattr(executor, "submit", None)):
            raise ArgumentError(
                f"executor must be a concurrent.futures.Executor, not {quote(executor)}"
            )
        results = _on_executor(job, spans, executor, max(_EXECUTOR_WINDOW, 4 * workers))
    elif workers == 1 or total <= block:
        results = (job(*span) for span in spans)
    else:
        results = _on_threads(job, spans, workers)
    with closing(results):  # Cancels what is queued if the caller is interrupted.
        for index, result in enumerate(results, 1):
            yield result
            if progress is not None:
                progress(min(index * block, total), total)


def run_blocks(
    job: Callable[[int, int], None],
    total: int,
    block: int,
    workers: int = 1,
    progress: Progress | None = None,
) -> None:
    """Like :func:`in_blocks`, for jobs that write their own results."""
    deque(in_blocks(job, total, block, workers, progress), maxlen=0)


@cache
def _keep_freed_memory() -> None:
    """Free one large array that was never touched.

    Until it has seen one, glibc hands every block's temporaries back to the system, and the page
    faults of fetching them again cost as much as the work.
    """
    np.empty(30 * 2**20, np.uint8)


def _on_threads(
    job: Callable[[int, int], _Result], spans: Iterator[tuple[int, int]], workers: int
) -> Generator[_Result, None, None]:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(workers) as pool:
        yield from _on_executor(job, spans, pool, 4 * workers)


def _on_executor(
    job: Callable[[int, int], _Result],
    spans: Iterator[tuple[int, int]],
    executor: Executor,
    window: int,
) -> Generator[_Result, None, None]:
    """Keep only a few blocks in flight, so that memory stays flat and Ctrl-C is prompt."""
    pending: deque[Future[_Result]] = deque()
    try:
        for span in spans:
            pending.append(executor.submit(job, *span))
            if len(pending) >= window:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
