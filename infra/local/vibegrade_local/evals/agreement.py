"""How well scores agree with outcomes. Each is None where the data cannot show an order."""

from collections import Counter
from collections.abc import Sequence
from statistics import correlation


def auc(scores: Sequence[float], outcomes: Sequence[float]) -> float | None:
    """The chance that a 1 outscores a 0. A tie counts half."""
    ones = [rank for rank, outcome in zip(_ranks(scores), outcomes, strict=True) if outcome]
    zeros = len(scores) - len(ones)
    if not (ones and zeros):
        return None
    return (sum(ones) - len(ones) * (len(ones) + 1) / 2) / (len(ones) * zeros)


def rank_correlation(scores: Sequence[float], outcomes: Sequence[float]) -> float | None:
    """Spearman's. One score for everything counts as 0: leaving it out would flatter the grader."""
    if len(set(outcomes)) < 2:
        return None
    return correlation(_ranks(scores), _ranks(outcomes)) if len(set(scores)) > 1 else 0.0


def _ranks(values: Sequence[float]) -> list[float]:
    """From 1. Equal values share the mean of their ranks."""
    rank_of, below = {}, 0
    for value, count in sorted(Counter(values).items()):
        rank_of[value] = below + (count + 1) / 2
        below += count
    return [rank_of[value] for value in values]
