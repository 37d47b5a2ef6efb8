"""The screen of any game that is written on the kit."""
