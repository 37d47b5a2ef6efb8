"""Keeping the usual run of the tests quick."""

import pytest


def slow_but(cases, *quick):
    """Return the cases of a test, with all but a few marked as slow."""
    return [case if case in quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]
