"""Equity from random deals: ``sampler`` plays what ``dealer`` deals, or uses ``kernels``."""
