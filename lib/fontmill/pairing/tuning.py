"""Chooses the settings of DS-kNN and ASML on a validation fold of the training pairs."""

from functools import cache
from itertools import product

import numpy as np
from scipy.stats import rankdata

from fontmill.pairing.asml_solver import Problem, with_negatives
from fontmill.pairing.baselines import Method
from fontmill.pairing.catalogue import Catalogue
from fontmill.pairing.ds_knn import DualSpaceKnn
from fontmill.pairing.model import Choices
from fontmill.pairing.pairs import Pairs

DEFAULTS = Choices(k1=10, k2=5, uses_idf=False, gamma=3.0)
K1S, K2S, GAMMAS = (3, 10, 30, 100), (1, 5, 15), (10.0, 3.0, 1.0, 0.3)
FEWEST_PAIRS = 30
"""Fewer validation pairs than this choose by chance, and the defaults are kept."""
MOST_QUERIES = 300


def choose(catalogue: Catalogue, training: Pairs, validation: Pairs, random: np.random.Generator) -> Choices:
    """One choice serves both of the paper's tests, so it maximises recall at 10 plus the area under the ROC."""
    training, validation = training.among(catalogue.has_features), validation.among(catalogue.has_features)
    if min(len(training), len(validation)) < FEWEST_PAIRS:
        return DEFAULTS
    queries = random.permutation(validation.distinct_queries)[:MOST_QUERIES]
    candidates = np.union1d(training.partners, validation.partners)
    is_true = validation.block(queries, candidates) > 0

    def merit(method: Method) -> float:
        ranks = rankdata(-method.score(queries, candidates), axis=1)
        recall = np.mean((is_true & (ranks <= 10)).sum(axis=1) / is_true.sum(axis=1))
        return float(recall - ranks[is_true].mean() / len(candidates))

    @cache
    def knn_merit(k1: int, k2: int, uses_idf: bool) -> float:
        return merit(DualSpaceKnn(catalogue, training, k1, k2, uses_idf))

    k1 = max(K1S, key=lambda k1: knn_merit(k1, DEFAULTS.k2, False))
    k2, uses_idf = max(product(K2S, (False, True)), key=lambda rest: knn_merit(k1, *rest))

    # A smaller γ takes longer to solve, so the search ends as soon as it stops paying.
    problem = Problem(catalogue.features, with_negatives(training, random), is_symmetric=False)
    merits: list[float] = []
    for gamma in GAMMAS:
        merits.append(merit(problem.solve(gamma)))
        if merits[-1] < max(merits):
            break
    return Choices(k1, k2, uses_idf, GAMMAS[int(np.argmax(merits))])
