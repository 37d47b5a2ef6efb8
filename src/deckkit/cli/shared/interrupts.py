"""Ending a game at a safe moment, on Ctrl-C, on a signal or when the terminal goes away."""

import errno
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TextIO, cast

from deckkit.errors import DeckkitError

_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]
# A shell reports a program that a signal ended as this plus the signal's number.
_BY_SIGNAL = 128
_HANG_UP = 1  # The number of SIGHUP, which Windows does not define.
_SECONDS_TO_BE_STUCK = 2
INTERRUPTED = _BY_SIGNAL + signal.SIGINT


class Interrupts:
    """Holds an interrupt back until the game waits for a person.

    So none can come between a round's last card and its save, or in the middle of a save. But a
    user's game may never get that far, so Ctrl-C again, a while later, stops it where it is.
    """

    def __init__(self) -> None:
        self.status = 0
        """The exit status for the first interrupt; 0 until one has come."""
        self._first_came = 0.0
        self._is_held = False
        self._is_waiting = False
        self._fault: OSError | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Take over the signals and standard output while a game runs."""
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in _SIGNALS:
                    # What nohup or a shell has set to be ignored stays ignored.
                    if signal.getsignal(number) not in (signal.SIG_IGN, None):
                        former_handler = signal.signal(number, self._receive)
                        stack.callback(signal.signal, number, former_handler)
            if sys.stdout is not None:
                stack.enter_context(redirect_stdout(cast(TextIO, _Screen(sys.stdout, self))))
            self._is_held = True
            try:
                yield
            finally:
                self._is_held = False
        if self._fault is not None:
            raise self._fault

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """Raise ``KeyboardInterrupt`` for an interrupt that has come, or comes in the block."""
        if not self._is_held:
            yield
            return
        try:
            self._is_waiting = True
            self._raise_if_due()
            yield
        except OSError as error:
            self.lose_terminal(error)
        finally:
            self._is_waiting = False

    def lose_terminal(self, error: OSError) -> None:
        """End the game as for a hang-up. Any other fault is raised once the game is saved."""
        is_hang_up = error.errno in (errno.EIO, errno.ENXIO)
        if not is_hang_up and self._fault is None:
            self._fault = error
        self._receive(_HANG_UP, None)

    def _receive(self, number: int, _: object) -> None:
        if not self.status:
            self.status, self._first_came = _BY_SIGNAL + number, time.monotonic()
        elif number == signal.SIGINT and time.monotonic() > self._first_came + _SECONDS_TO_BE_STUCK:
            raise DeckkitError("the game was stopped, since it seemed to be stuck")
        self._raise_if_due()

    def _raise_if_due(self) -> None:
        if self.status and self._is_waiting:
            self._is_waiting = False
            raise KeyboardInterrupt


class _Screen:
    """Standard output, on which a failed write is an interrupt."""

    def __init__(self, stream: TextIO, interrupts: Interrupts) -> None:
        self._stream = stream
        self._interrupts = interrupts

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            # What is left in the buffer needs somewhere to go, or the next flush fails too.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._interrupts.lose_terminal(error)
        return len(text)

    def flush(self) -> None:
        """Do nothing, since every write is flushed."""
