"""What every game stands on. ``docs/architecture.rst`` shows how a game uses it."""
