"""The server's limits and timings, and the errors with which it turns things down."""

import attrs

from deckkit.errors import DeckkitError

_MINUTE = 60
_DAY = 24 * 60 * _MINUTE


@attrs.frozen(kw_only=True)
class Limits:
    """The most that the server takes of each thing, and how long it waits."""

    tables: int = 200
    """How many may be open. A table that is put away is in the database alone."""
    tables_per_address: int = 50
    kept_tables: int = 2000
    connections_per_table: int = 32
    name_length: int = 20
    message_bytes: int = 4096
    messages_per_second: float = 20
    message_burst: int = 40
    """How many messages may come at once, after a quiet time."""
    unsent_messages: int = 32
    moves_per_round: int = 5000
    waiting_analyses: int = 16
    workers: int = 8
    """How many processes may work for deckkit's games, and for each game of a user's."""
    job_seconds: float = 10
    """How long a bot, or any code of a user's game, may take."""
    analysis_seconds: float = 60
    turn_seconds: float = 30
    bot_seconds: float = 0.8
    retry_seconds: float = 5
    """How long a table waits after a fault before its clock goes on."""
    reload_seconds: float = 15
    """How long a table waits for a player whose connection has gone."""
    hello_seconds: float = 5
    """How long a connection has to say who it is."""
    absent_seconds: float = 10 * _MINUTE
    """How long a player may be away before their seat can be given to someone else."""
    deserted_seconds: float = _MINUTE
    """How long a table with no one at it is safe from being put away to make space."""
    idle_seconds: float = 30 * _MINUTE
    """How long a table stays open when no one uses it."""
    kept_seconds: float = 7 * _DAY


class RefusedError(DeckkitError):
    """What a person asked for cannot be done, and nothing has changed."""

    def __init__(self, message: object, field: str | None = None) -> None:
        super().__init__(str(message))
        self.field = field
        """The input of the page that the reason belongs beside."""


class BusyError(DeckkitError):
    """A limit of the server has been reached."""


class FaultError(DeckkitError):
    """A game's code failed. The message may name hidden cards, so no page is sent it."""
