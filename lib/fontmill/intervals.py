"""Bootstrap confidence intervals, for every metric that fontmill reports."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
_CELLS_AT_ONCE = 1 << 22


class Estimate(NamedTuple):
    """A value and its 95% percentile interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def mean_interval(values: ArrayLike, groups: ArrayLike | None = None, seed: int = 0) -> Estimate:
    """The mean of `values`. Values that share a group are not independent, and are resampled together."""
    column = np.asarray(values, dtype=np.float64)
    unit = np.arange(len(column)) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
    totals = np.column_stack([np.bincount(unit, column), np.bincount(unit)])
    return interval_of_sums(totals, lambda sums: sums[:, 0] / sums[:, 1], seed)


def interval_of_sums(
    units: ArrayLike, statistic: Callable[[NDArray[np.float64]], NDArray[np.floating]], seed: int = 0
) -> Estimate:
    """A statistic that is computed from sums over independent units, such as a ratio or an F-score.

    `units` has one row of counts for each unit. `statistic` takes one row of column sums for each resample,
    and returns the value of each. The same seed and number of units give the same resamples.
    """
    rows = np.asarray(units, dtype=np.float64)
    low, high = np.nanpercentile(statistic(_resampled_sums(rows, seed)), [2.5, 97.5])
    return _estimate(statistic(rows.sum(axis=0, keepdims=True))[0], low, high)


def ratio_intervals(numerators: ArrayLike, denominators: ArrayLike, seed: int = 0) -> list[Estimate]:
    """Many ratios of sums at once, from the same resamples. Both have a row for each unit and a column for each."""
    rows = np.hstack([numerators, denominators], dtype=np.float64)
    above, below = np.hsplit(np.vstack([rows.sum(axis=0), _resampled_sums(rows, seed)]), 2)
    ratios = np.sort(above[1:] / np.where(below[1:] > 0, below[1:], np.nan), axis=0)
    # A resample may hold no unit that counts for a ratio. Those sort last, and are left out.
    places = np.outer([0.025, 0.975], np.isfinite(ratios).sum(axis=0) - 1).round().astype(np.intp)
    return list(map(_estimate, above[0] / below[0], *np.take_along_axis(ratios, places, axis=0), strict=True))


def _resampled_sums(rows: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    count, random = len(rows), np.random.default_rng(seed)
    batch, sums = max(1, _CELLS_AT_ONCE // count), []
    for start in range(0, RESAMPLES, batch):
        size = min(batch, RESAMPLES - start)
        drawn = random.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        sums.append(np.bincount(drawn.ravel(), minlength=size * count).reshape(size, count) @ rows)
    return np.concatenate(sums)


def _estimate(value: float, low: float, high: float) -> Estimate:
    # With few units the percentiles of a skewed statistic can both fall on one side of its value.
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
