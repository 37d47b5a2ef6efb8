"""The server's limits and timings."""

import attrs


@attrs.frozen(kw_only=True)
class Limits:
    """The most that the server takes of each thing, and how long it waits."""

    tables: int = 200
    tables_per_address: int = 50
    seats: int = 7
    connections_per_table: int = 32
    name_length: int = 20
    message_bytes: int = 4096
    messages_per_second: float = 20
    message_burst: int = 40
    """How many messages may come at once, after a quiet time."""
    unsent_messages: int = 32
    waiting_analyses: int = 16
    turn_seconds: float = 30
    bot_seconds: float = 0.7
    reload_seconds: float = 15
    """How long a deal waits for a player whose connection has gone."""
    hello_seconds: float = 3
    """How long a connection to a crowded table has to show that it holds a seat."""
    absent_seconds: float = 10 * 60
    """How long a seat is kept for a player whose connection has gone."""
    deserted_seconds: float = 60
    """How long a table with no one at it is safe from being closed to make space."""
    idle_seconds: float = 30 * 60
    """How long a table stays open when no one uses it."""
