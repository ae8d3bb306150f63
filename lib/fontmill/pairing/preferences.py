"""Analyses people's votes between two pairings (Bradley-Terry, χ²): sections 5.5 and 5.6 of Visual Font Pairing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special, stats
from sklearn.linear_model import LogisticRegression

from fontmill.arrays import Floats, Indices, blocks
from fontmill.intervals import Estimate, mean_interval
from fontmill.pairing.model import Model

BINS = 6
MIN_EXPECTED = 5
L2_PENALTY = 0.01
"""Keeps finite the strength of a source that never won or never lost."""
SOURCES_SHOWN = 6


class Votes(NamedTuple):
    """One row for each comparison."""

    faces: Indices
    """The header, and the two partners."""
    counts: NDArray[np.int64]
    sources: NDArray[np.str_]
    """What proposed each of the two."""

    @classmethod
    def of(cls, faces: Indices, counts: Floats, sources: NDArray[np.str_]) -> Votes:
        """With the rows of one comparison added up, whichever way round each was written."""
        swap = (faces[:, 1] > faces[:, 2])[:, None]
        faces = np.where(swap, faces[:, [0, 2, 1]], faces)
        counts, sources = np.where(swap, counts[:, ::-1], counts), np.where(swap, sources[:, ::-1], sources)
        keys = np.column_stack([faces, np.unique(sources, return_inverse=True)[1]])
        _, firsts, inverse = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        totals = np.column_stack([np.bincount(inverse, side) for side in counts.T]).astype(np.int64)
        return cls(faces[firsts], totals, sources[firsts])


class Statistic(NamedTuple):
    metric: str
    subject: str
    value: float
    low: float | None = None
    high: float | None = None


def statistics(votes: Votes, model: Model) -> Iterator[Statistic]:
    yield from (Statistic("bradley_terry", source, share) for source, share in bradley_terry(votes).items())
    yield from (Statistic("win_rate", source, *rate) for source, rate in win_rates(votes).items())
    if test := consistency(votes.counts):
        yield from (Statistic("chi_square", "voters", test[0]), Statistic("chi_square_p", "voters", test[1]))
    lead = np.sign(votes.counts[:, 0] - votes.counts[:, 1])
    subsets = {"accuracy": lead != 0, "unanimous_accuracy": votes.counts.min(axis=1) == 0}
    for method, preference in _preferences(votes, model).items():
        agreement = (1 + preference * lead) / 2
        for metric, chosen in subsets.items():
            if chosen.any():
                yield Statistic(metric, method, *mean_interval(agreement[chosen], votes.faces[chosen, 0]))


def summary(votes: Votes, found: Sequence[Statistic]) -> Iterator[str]:
    yield f"Votes: {votes.counts.sum():,} on {len(votes.counts):,} comparisons"
    rates = sorted((each for each in found if each.metric == "win_rate"), key=lambda each: -each.value)
    for each in rates[:SOURCES_SHOWN]:
        yield f"  {each.subject} won {each.value:.0%} [{each.low:.0%}, {each.high:.0%}] of its votes"
    for each in found:
        if each.metric == "chi_square_p":
            verdict = "agree more" if each.value < 0.05 else "agree no more"
            yield f"  The voters {verdict} than chance explains (p = {each.value:.2g})"


def win_rates(votes: Votes) -> dict[str, Estimate]:
    """The share of its votes that each source won, with a t interval that is clustered by header.

    A bootstrap would be too sure of itself in a small study, where a source may meet only a few headers.
    """
    rates = {}
    for source in np.unique(votes.sources).tolist():
        rows, sides = np.nonzero(votes.sources == source)
        header = np.unique(votes.faces[rows, 0], return_inverse=True)[1]
        won, cast = np.bincount(header, votes.counts[rows, sides]), np.bincount(header, votes.counts[rows].sum(axis=1))
        rate, margin = float(won.sum() / cast.sum()), 1.0
        if freedom := len(cast) - 1:
            clustered = ((won - rate * cast) ** 2).sum() * len(cast) / freedom
            margin = stats.t.ppf(0.975, freedom) * np.sqrt(max(clustered, cast.sum() / 4)) / cast.sum()
        rates[source] = Estimate(rate, max(0.0, float(rate - margin)), min(1.0, float(rate + margin)))
    return rates


def bradley_terry(votes: Votes) -> dict[str, float]:
    """Each source's strength p, scaled to add up to one, where a beats b with the chance pa / (pa + pb)."""
    names, sides = np.unique(votes.sources, return_inverse=True)
    # Logistic regression with no intercept, on rows that hold +1 for the first source and −1 for the second.
    one_hot = sparse.eye_array(len(names), format="csr")
    differences = one_hot[sides[:, 0]] - one_hot[sides[:, 1]]
    first_won = np.repeat([True, False], len(sides))
    regression = LogisticRegression(alpha=L2_PENALTY, fit_intercept=False, tol=1e-8, max_iter=1000)
    regression.fit(sparse.vstack([differences, differences]), first_won, sample_weight=votes.counts.T.ravel())
    return dict(zip(names.tolist(), special.softmax(regression.coef_[0]).tolist(), strict=True))


def consistency(counts: NDArray[np.int64]) -> tuple[float, float] | None:
    """χ² and its p-value (equations 9 and 10), against voters who toss coins. None with too few votes."""
    totals = counts.sum(axis=1)
    observed = np.bincount(_bins(counts[:, 0], totals), minlength=BINS)
    expected = np.zeros(BINS)
    for total, comparisons in zip(*np.unique(totals, return_counts=True), strict=True):
        hits = np.arange(total + 1)
        expected += comparisons * np.bincount(_bins(hits, total), stats.binom.pmf(hits, total, 0.5), BINS)
    # A sparse bin is merged with its nearest full one. Dropping it, as the paper does, would lose unanimous votes.
    full = np.flatnonzero(expected >= MIN_EXPECTED)
    if len(full) < 2:
        return None
    joined = np.abs(np.arange(BINS)[:, None] - full).argmin(axis=1)
    test = stats.chisquare(np.bincount(joined, observed), np.bincount(joined, expected))
    return float(test.statistic), float(test.pvalue)


def _bins(hits: NDArray[np.int64], totals: NDArray[np.int64]) -> Indices:
    return np.minimum(np.abs(2 * hits - totals) * BINS // totals, BINS - 1)


def _preferences(votes: Votes, model: Model) -> dict[str, Floats]:
    """For each method and comparison: 1 if it prefers the first partner, −1 the second, and 0 for a tie."""
    candidates = np.union1d(model.pairs.distinct_partners, votes.faces[:, 1:])
    columns = np.searchsorted(candidates, votes.faces[:, 1:])
    preferences: dict[str, Floats] = {}
    for block in blocks(np.arange(len(columns)), len(candidates)):
        for method, scores in model.scores(votes.faces[block, 0], candidates).items():
            first, second = np.take_along_axis(scores, columns[block], axis=1).T
            preferences.setdefault(method, np.zeros(len(columns)))[block] = np.sign(first - second)
    return preferences
