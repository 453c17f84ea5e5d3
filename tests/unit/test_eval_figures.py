from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vibegrade_local.evals.agreement import auc, rank_correlation
from vibegrade_local.evals.figures import resampled, share


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=20))
def test_auc_is_the_share_of_pairs_in_the_right_order(rows):
    pairs = [(a > b) + (a == b) / 2 for a, good in rows for b, other in rows if good and not other]

    found = auc([score for score, _ in rows], [good for _, good in rows])

    assert found == (pytest.approx(fmean(pairs)) if pairs else None)


def test_rank_correlation_shares_ranks_among_ties():
    assert rank_correlation([10, 20, 20, 900], [1, 2, 3, 4]) == pytest.approx(0.9**0.5)
    assert rank_correlation([5, 5], [1, 2]) == 0
    assert rank_correlation([1, 2], [3, 3]) is None


def test_a_share_has_wilsons_interval():
    assert share([False] * 10).interval == pytest.approx((0, 0.2775), abs=1e-4)
    assert share([True, False] * 50).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_the_bootstrap_repeats_and_agrees_with_the_normal_interval():
    figure = resampled([0, 1] * 50, fmean)

    assert figure == resampled([0, 1] * 50, fmean)
    assert figure.interval == pytest.approx((0.402, 0.598), abs=0.025)
