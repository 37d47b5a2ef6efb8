"""Doing long work in blocks, so that it can use threads, report progress and bound its memory.

A job is a function of ``start`` and ``stop`` that does that part of the work. The blocks do not
depend on the number of workers, and their results come back in order, so neither does the answer.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import numpy as np

from deckkit._support.checks import quote, whole_number
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Progress: TypeAlias = Callable[[int, int], object]  # Called with the work done and the total.

_Block = TypeVar("_Block")
_Result = TypeVar("_Result")
MOST_TRIALS = 10**12
_MOST_WORKERS = 1024
_BLOCKS_QUEUED_PER_WORKER = 4
# A user's executor may have any number of workers, and does not say how many.
_LEAST_BLOCKS_QUEUED_ON_EXECUTOR = 64
# Just under 32 MiB, the largest size that glibc's allocator adapts to.
_LARGE_ALLOCATION_BYTES = 30 * 2**20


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
        results = _on_executor(job, spans, executor, _most_queued_on(executor, workers))
    elif workers == 1 or total <= block:
        results = (job(*span) for span in spans)
    else:
        results = _on_threads(job, spans, workers)
    with closing(results):  # Cancels what is queued if the caller is interrupted.
        for blocks_done, result in enumerate(results, 1):
            yield result
            if progress is not None:
                progress(min(blocks_done * block, total), total)


def run_blocks(
    job: Callable[[int, int], None],
    total: int,
    block: int,
    workers: int = 1,
    progress: Progress | None = None,
) -> None:
    """Run every block as :func:`in_blocks` does, for a job that stores its own results."""
    for _ in in_blocks(job, total, block, workers, progress):
        pass


def on_processes(
    job: Callable[[_Block], _Result],
    blocks: Iterable[_Block],
    workers: int,
    executor: Executor | None,
) -> Iterator[tuple[_Block, _Result]]:
    """Yield each block of a stream with ``job(block)``, in order. For work that holds the GIL."""
    workers = whole_number("workers", workers, 1, _MOST_WORKERS)
    if executor is None and workers == 1:
        yield from ((block, job(block)) for block in blocks)
        return
    import signal
    from concurrent.futures import ProcessPoolExecutor

    sent: deque[_Block] = deque()

    def arguments() -> Iterator[tuple[_Block]]:
        for block in blocks:
            sent.append(block)
            yield (block,)

    with ExitStack() as stack:
        if executor is None:
            # Ctrl-C reaches every process, and is for this one to act on.
            pool = ProcessPoolExecutor(
                workers, None, signal.signal, (signal.SIGINT, signal.SIG_IGN)
            )
            executor, most_queued = stack.enter_context(pool), _BLOCKS_QUEUED_PER_WORKER * workers
        else:
            most_queued = _most_queued_on(executor, workers)
        for result in stack.enter_context(
            closing(_on_executor(job, arguments(), executor, most_queued))
        ):
            yield sent.popleft(), result


def _most_queued_on(executor: Executor, workers: int) -> int:
    if not callable(getattr(executor, "submit", None)):
        raise ArgumentError(
            f"executor must be a concurrent.futures.Executor, not {quote(executor)}"
        )
    return max(_LEAST_BLOCKS_QUEUED_ON_EXECUTOR, _BLOCKS_QUEUED_PER_WORKER * workers)


@cache
def _keep_freed_memory() -> None:
    """Make the C allocator keep the memory that one block frees, for the next block to use.

    glibc gives large freed arrays back to the system, so each block's temporary arrays would be
    paged in afresh. It raises its idea of "large" to the biggest array that it has seen freed
    (see M_MMAP_THRESHOLD in mallopt(3)), so we show it one. The array is never written to, and
    takes no real memory.
    """
    # Measured on Linux in a new process with the NumPy engine, without this and with it:
    #   evaluate_batch, 3 million hands    33,000 page faults, 0.25 s    1,000 faults, 0.12 s
    #   equity, 3 million trials           46,000 page faults, 0.69 s      500 faults, 0.43 s
    np.empty(_LARGE_ALLOCATION_BYTES, np.uint8)


def _on_threads(
    job: Callable[[int, int], _Result], spans: Iterator[tuple[int, int]], workers: int
) -> Generator[_Result, None, None]:
    """Yield the result of each block in order, working on a new pool of threads."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(workers) as pool:
        yield from _on_executor(job, spans, pool, _BLOCKS_QUEUED_PER_WORKER * workers)


def _on_executor(
    job: Callable[..., _Result],
    spans: Iterator[tuple[object, ...]],
    executor: Executor,
    most_queued: int,
) -> Generator[_Result, None, None]:
    """Yield the result of each block in order, working on an executor.

    Only ``most_queued`` blocks are submitted at a time, so memory stays flat and Ctrl-C is prompt.
    """
    pending: deque[Future[_Result]] = deque()
    try:
        for span in spans:
            pending.append(executor.submit(job, *span))
            if len(pending) >= most_queued:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
