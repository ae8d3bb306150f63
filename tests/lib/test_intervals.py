import numpy as np
import pytest

from fontmill.intervals import Estimate, mean_interval

VALUES = np.random.default_rng(1).normal(5, 2, 400)


def test_the_interval_of_a_mean_is_the_normal_one():
    margin = 1.96 * VALUES.std() / 20
    mean = VALUES.mean()
    assert mean_interval(VALUES) == pytest.approx((mean, mean - margin, mean + margin), abs=0.03)


def test_copies_within_a_group_add_no_certainty():
    copies = mean_interval(np.repeat(VALUES, 9), groups=np.repeat(np.arange(400), 9))
    assert copies == pytest.approx(mean_interval(VALUES))


def test_an_estimate_formats_all_three_numbers():
    assert f"{Estimate(1, -0.5, 2.25):+.1f}" == "+1.0 [-0.5, +2.2]"
