"""Equity, outs and draws: how hands and ranges fare over the cards still to come."""
