"""The server's limits and timings."""

import attrs


@attrs.frozen(kw_only=True)
class Limits:
    tables: int = 200
    seats: int = 7
    connections_per_table: int = 32
    name_length: int = 20
    message_bytes: int = 4096
    messages_per_second: float = 20
    message_burst: int = 40
    unsent_messages: int = 32
    waiting_analyses: int = 16
    turn_seconds: float = 30
    bot_seconds: float = 0.7
    absent_seconds: float = 10 * 60
    idle_seconds: float = 30 * 60
