"""The ranker of `blend`: a softmax over a query's candidates, of a linear term and one small hidden layer.

It is small enough to learn from a few hundred pairs, and to be applied with NumPy alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fontmill.pairing.catalogue import Floats, Rows

HIDDEN = 12
SMALLEST_SCALE = 0.25
PENALTY = 16.0
ITERATIONS = 80
PRIOR = (0.7, 6.0)
"""The weights of the first signals, log popularity and same family, before any pair has been seen."""


class Lists(NamedTuple):
    """For each of some queries, its true partners and a sample of the other candidates, end to end."""

    signals: Floats
    owners: Rows
    """The query of each row, numbered from zero and in order."""
    targets: Floats
    """How much a true partner counts; zero for the others."""
    stands_for: Floats
    """The number of candidates that the row represents: one over its chance of being sampled."""


class Ranker(NamedTuple):
    weights: Floats
    """Signals by units. The first unit is the linear term, and the rest are hidden."""
    biases: Floats
    outputs: Floats

    def logits(self, signals: Sequence[ArrayLike]) -> Floats:
        """For signals that broadcast to one shape."""
        stacked = np.stack(np.broadcast_arrays(*signals), dtype=np.float32)
        units = self.weights.T @ stacked.reshape(len(stacked), -1) + self.biases[:, None]
        return (units[0] + self.outputs @ np.tanh(units[1:])).reshape(stacked.shape[1:])


def log_shares(logits: Floats, lists: Lists) -> Floats:
    """The log-softmax within each list, as if the candidates that were not sampled were there too."""
    starts = np.flatnonzero(np.diff(lists.owners, prepend=-1))
    shifted = logits - np.maximum.reduceat(logits, starts)[lists.owners]
    return shifted - np.log(np.add.reduceat(np.exp(shifted) * lists.stands_for, starts))[lists.owners]


def fit_ranker(lists: Lists, random: np.random.Generator) -> Ranker:
    """Maximise the likelihood of the true partners, with a ridge towards the rules of thumb."""
    from fontmill.pairing.descent import descend  # answering a query should not wait for this import

    # A rare flag is not blown up to unit variance, or the ridge would hardly hold it.
    means, scales = lists.signals.mean(axis=0), np.maximum(lists.signals.std(axis=0), SMALLEST_SCALE)
    signals = np.ascontiguousarray(((lists.signals - means) / scales).T, np.float32)
    list_weights = np.bincount(lists.owners, lists.targets)[lists.owners] * lists.stands_for
    shape = (len(means) + 2, HIDDEN + 1)
    prior = np.zeros(shape)
    prior[: len(PRIOR), 0] = PRIOR * scales[: len(PRIOR)]
    start = prior + random.normal(0, 0.1, shape) * (np.arange(HIDDEN + 1) > 0)

    def loss(flat: Floats) -> tuple[float, Floats]:
        packed = flat.reshape(shape).astype(np.float32)
        weights, biases, outputs = packed[:-2], packed[-2], packed[-1, 1:]
        units = weights.T @ signals + biases[:, None]
        hidden = np.tanh(units[1:])
        shares = log_shares(units[0] + outputs @ hidden, lists)
        errors = (list_weights * np.exp(shares) - lists.targets).astype(np.float32)
        units[0], units[1:] = errors, (1 - hidden * hidden) * errors * outputs[:, None]
        gradient = np.vstack([signals @ units.T, units.sum(axis=1), np.append(0, hidden @ errors)])
        drift = flat.reshape(shape) - prior
        value = -lists.targets @ shares.astype(np.float64) + PENALTY * (drift**2).sum() / 2
        return value, (gradient + PENALTY * drift).ravel()

    options = {"maxiter": ITERATIONS, "ftol": 1e-4}
    packed = descend(loss, start.ravel(), options=options).reshape(shape)
    weights = packed[:-2] / scales[:, None]
    parts = weights, packed[-2] - means @ weights, packed[-1, 1:]
    return Ranker(*(part.astype(np.float32) for part in parts))
