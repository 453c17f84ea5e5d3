"""How well the computed grades agree with the reviewers who overrode them."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from vibegrade_local.evals.agreement import rank_correlation
from vibegrade_local.evals.figures import resampled, share
from vibegrade_local.evals.report import Measured

FIGURES = ("same_letter", "mean_gap", "mean_absolute_gap", "rank_correlation")

_Totals = Sequence[tuple[float, float]]


def measure_overrides(labelled: list[dict[str, Any]]) -> Measured:
    """The items are those of `GET /api/overrides`. A gap is the person's total less ours."""
    totals = [
        (each["computed"]["total_score"], each["decided"]["total_score"]) for each in labelled
    ]
    gaps = [decided - computed for computed, decided in totals]
    figures = (
        share(each["computed"]["grade"] == each["decided"]["grade"] for each in labelled),
        resampled(gaps, fmean),
        resampled(list(map(abs, gaps)), fmean),
        resampled(totals, _correlation),
    )
    return Measured(figures=dict(zip(FIGURES, figures, strict=True)), items=labelled, remarks=[])


def _correlation(totals: _Totals) -> float | None:
    return rank_correlation([ours for ours, _ in totals], [theirs for _, theirs in totals])
