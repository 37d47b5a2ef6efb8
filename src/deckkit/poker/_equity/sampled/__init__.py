"""Equity from random deals: ``sampler`` plays what ``range_dealer`` deals, or uses ``kernels``."""
