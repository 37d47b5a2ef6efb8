"""Exact analysis: the value of each action and of the whole game, without sampling."""
