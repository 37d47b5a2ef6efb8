"""The ``deckkit`` command. Its Python names are private."""

import sys

from deckkit._support.checks import needs_extra
from deckkit.errors import MissingExtraError


def main() -> None:
    """Run the command, or say in one line that the ``cli`` extra is missing."""
    try:
        with needs_extra("cli"):
            from deckkit.cli.app import run
    except MissingExtraError as error:
        sys.exit(f"deckkit: {error}")
    run()
