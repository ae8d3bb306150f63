"""Solves ASML's equation 6 through its dual, a quadratic programme with box constraints.

    minimise ½·wᵀKw − Σₜ sₜwₜ·(1 − sₜ·f₀(xₜ, yₜ))   subject to   0 ≤ sₜwₜ ≤ 1/γ

f₀ is equation 5 at G = M = I.
"""

import logging
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, OptimizeResult

from fontmill.pairing.asml import Metric
from fontmill.pairing.asml_kernel import Kernel
from fontmill.pairing.catalogue import Floats, Rows
from fontmill.pairing.descent import descend
from fontmill.pairing.pairs import Pairs, blocks

TOLERANCE = 1e-3
"""The duality gap at which to stop, as a share of equation 6's value: a bound on the distance to the optimum."""
LARGEST_KERNEL = 8000
"""Up to this many pairs K is kept in memory (256 MB). Beyond, Kw is computed from G and M."""
DRAWS = 20
MEMORY = 30
RESTARTS = 20


@dataclass(frozen=True)
class Examples:
    queries: Rows
    partners: Rows
    signs: Floats


def with_negatives(pairs: Pairs, random: np.random.Generator) -> Examples:
    """Each pair, and its query with a random partner that it was never seen with, if there is one."""
    queries, partners, waiting = [pairs.queries], [pairs.partners], pairs.queries
    for _ in range(DRAWS):
        if not len(waiting):
            break
        drawn = random.choice(pairs.distinct_partners, len(waiting))
        is_new = pairs.matrix[waiting, drawn] == 0
        queries.append(waiting[is_new])
        partners.append(drawn[is_new])
        waiting = waiting[~is_new]
    signs = np.where(np.arange(sum(map(len, queries))) < len(pairs), 1.0, -1.0)
    return Examples(np.concatenate(queries), np.concatenate(partners), signs)


class Problem:
    """One set of examples, which can be solved for several γ."""

    def __init__(self, features: Floats, examples: Examples, is_symmetric: bool) -> None:
        self.features, self.examples, self.is_symmetric = features, examples, is_symmetric
        self.shortfalls = 1 - examples.signs * self._plain_scores()
        kernel = Kernel.of(features, examples.queries, examples.partners, is_symmetric)
        self.kernel = kernel.matrix(features.dtype) if len(examples.signs) <= LARGEST_KERNEL else kernel

    def solve(self, gamma: float, tolerance: float = TOLERANCE) -> Metric:
        signs, gap = self.examples.signs, np.inf
        if not len(signs):
            return self._metric(signs)

        margins: Floats = np.zeros(len(signs))
        previous = margins

        def dual(alphas: Floats) -> tuple[float, Floats]:
            nonlocal gap, margins, previous
            # Adding up the steps keeps float32's rounding below a step's gain, which the line search needs.
            margins = margins + signs * self.kernel.dot((signs * (alphas - previous)).astype(self.features.dtype))
            previous = alphas.copy()
            gradient, half_norm = margins - self.shortfalls, alphas @ margins / 2
            value = half_norm - alphas @ self.shortfalls
            primal = half_norm + np.maximum(-gradient, 0).sum() / gamma
            gap = (primal + value) / primal if primal > 0 else 0
            return float(value), gradient

        def stop_at_optimum(intermediate_result: OptimizeResult) -> None:
            if gap <= tolerance:
                raise StopIteration

        alphas: Floats = np.zeros(len(signs))
        options = {"ftol": 0, "gtol": 0, "maxcor": MEMORY}
        # L-BFGS-B can stall on a poor estimate of the curvature, which a fresh start forgets.
        for _ in range(RESTARTS):
            alphas = descend(dual, alphas, bounds=Bounds(0, 1 / gamma), callback=stop_at_optimum, options=options)
            if gap <= tolerance:
                break
        else:
            logging.getLogger(__name__).warning("ASML stopped up to %.2f%% above its optimum.", 100 * gap)
        return self._metric(signs * alphas)

    def _metric(self, weights: Floats) -> Metric:
        features, queries, partners = self.features, self.examples.queries, self.examples.partners
        lengths = np.full(len(features), np.nan, features.dtype)
        return Metric(features, queries, partners, weights.astype(features.dtype), self.is_symmetric, lengths)

    def _plain_scores(self) -> Floats:
        scores = np.empty(len(self.examples.signs))
        for run in blocks(np.arange(len(scores)), self.features.shape[1]):
            x, y = self.features[self.examples.queries[run]], self.features[self.examples.partners[run]]
            scores[run] = np.vecdot(x, y) - np.vecdot(x - y, x - y)
        return scores
