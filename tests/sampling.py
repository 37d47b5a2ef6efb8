"""Running one check twice: on a quick sample in the usual run, and in full with ``-m slow``."""

import pytest
from hypothesis import given, settings


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def given_some(quick, thorough, /, *strategies, **named):
    """Like ``given``, with so many examples in each run. The check cannot take fixtures."""

    def make_test(check):
        @pytest.mark.parametrize("examples", [quick, slow(thorough)])
        def test(examples):
            settings(max_examples=examples)(given(*strategies, **named)(check))()

        return test

    return make_test
