import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy, ttest_rel
from sklearn.metrics import f1_score, recall_score

from fontmill.text.metrics import estimates, p_values, top, true_top, vote_share

SHARES, MODEL, OTHER = np.random.default_rng(0).dirichlet(np.ones(8), (3, 60))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=8), st.sampled_from([1, 3, 5]))
def test_ties_are_settled_as_stated(fonts, k):
    shares, scores = np.array(fonts).T[:, None] / 4
    predicted = top(scores, k)
    widened = np.flatnonzero(shares[0] >= sorted(shares[0])[-k])
    expected = sorted(widened, key=lambda font: (predicted[0, font], shares[0, font], font))[-k:]
    assert set(np.flatnonzero(true_top(shares, predicted, k))) == set(expected)


def test_figures_equal_scikit_learns_and_scipys():
    found, true, predicted = estimates(SHARES, [(MODEL, MODEL)]), top(SHARES, 3), top(MODEL, 3)
    assert found["f_score_at_3"].value == pytest.approx(100 * f1_score(true, predicted, average="weighted"))
    assert found["font_recall_at_3"].value == pytest.approx(100 * recall_score(true, predicted, average="macro"))
    assert found["kl_divergence"].value == pytest.approx(entropy(SHARES, MODEL, axis=1).mean())


def test_seeds_are_averaged_and_gains_are_paired():
    one, other = (estimates(SHARES, [(run, run)])["f_score_at_1"].value for run in (MODEL, OTHER))
    both = estimates(SHARES, [(MODEL, MODEL), (OTHER, OTHER)])
    assert both["f_score_at_1"].value == pytest.approx((one + other) / 2)
    assert estimates(SHARES, [(MODEL, MODEL)], minus=(MODEL, MODEL))["f_score_at_3"] == (0, 0, 0)


def test_for_a_mean_the_test_is_the_ordinary_paired_one():
    expected = ttest_rel(vote_share(SHARES, MODEL, 3), vote_share(SHARES, OTHER, 3)).pvalue
    assert p_values(SHARES, [(MODEL, MODEL)], (OTHER, OTHER))["vote_share_at_3"] == pytest.approx(expected)
