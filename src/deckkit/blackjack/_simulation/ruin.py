"""The risk of losing a bankroll, from the mean and the standard deviation of a round."""

import math

_FAR_TAIL = -30  # Below this, a normal tail is too small for a float.
_HALVINGS = 60


def risk_of_ruin(mean: float, std: float, bankroll: float, rounds: float = math.inf) -> float:
    """Return the chance of being ``bankroll`` down at some time within the rounds."""
    if not std:
        return 1.0 if mean < 0 and -mean * rounds >= bankroll else 0.0
    exponent = -2 * mean * bankroll / std**2
    if rounds == math.inf:
        return math.exp(min(0, exponent))
    drift, spread = mean * rounds, std * math.sqrt(rounds)
    ends_ruined = math.exp(_log_normal_below((-bankroll - drift) / spread))
    would_recover = math.exp(exponent + _log_normal_below((-bankroll + drift) / spread))
    return min(1.0, ends_ruined + would_recover)


def _log_normal_below(z: float) -> float:
    """Return the logarithm of the chance that a standard normal deviate is below ``z``."""
    if z < _FAR_TAIL:
        return -z * z / 2 - math.log(-z * math.sqrt(math.tau))
    return math.log(math.erfc(-z / math.sqrt(2)) / 2)


def bankroll_for(mean: float, std: float, risk: float, rounds: float = math.inf) -> float:
    """Return the bankroll that has this risk within the rounds."""
    if rounds == math.inf:
        return -math.log(risk) * std**2 / (2 * mean) if mean > 0 else math.inf
    if not std:
        return max(0.0, -mean * rounds)
    too_little, enough = 0.0, std
    while risk_of_ruin(mean, std, enough, rounds) > risk:
        too_little, enough = enough, 2 * enough
    for _ in range(_HALVINGS):
        middle = (too_little + enough) / 2
        if risk_of_ruin(mean, std, middle, rounds) > risk:
            too_little = middle
        else:
            enough = middle
    return enough
