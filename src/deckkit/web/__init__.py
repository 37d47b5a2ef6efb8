"""The browser table. Its Python names are private."""
