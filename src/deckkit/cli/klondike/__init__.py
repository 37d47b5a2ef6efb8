"""``deckkit klondike``: the command, its board and its typed moves."""
