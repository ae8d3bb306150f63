"""Chooses the settings of DS-kNN and ASML on a validation fold of the training pairs."""

from itertools import product

import numpy as np
from scipy.stats import rankdata

from fontmill.pairing.asml_solver import Problem, with_negatives
from fontmill.pairing.baselines import Method
from fontmill.pairing.catalogue import Catalogue
from fontmill.pairing.ds_knn import DualSpaceKnn
from fontmill.pairing.model import Choices
from fontmill.pairing.pairs import Pairs

NEIGHBOUR_GRID = tuple(product((3, 10, 30), (1, 5), (False, True)))
GAMMAS = (10.0, 3.0, 1.0, 0.3)
DEFAULTS = Choices(k1=10, k2=5, uses_idf=False, gamma=1.0)
FEWEST_PAIRS = 50
"""Fewer validation pairs than this choose by chance, and the defaults are kept."""
MOST_QUERIES = 300


def choose(catalogue: Catalogue, training: Pairs, validation: Pairs, random: np.random.Generator) -> Choices:
    """One choice serves both of the paper's tests, so it maximises recall at 10 plus the area under the ROC."""
    training, validation = training.among(catalogue.has_features), validation.among(catalogue.has_features)
    validation = validation.where(training.query_counts[validation.partners] > 0)
    if len(validation) < FEWEST_PAIRS:
        return DEFAULTS
    queries, candidates = (
        random.permutation(validation.distinct_queries)[:MOST_QUERIES],
        training.distinct_partners,
    )
    is_true = validation.block(queries, candidates) > 0

    def merit(method: Method) -> float:
        ranks = rankdata(-method.score(queries, candidates), axis=1)
        recall = np.mean((is_true & (ranks <= 10)).sum(axis=1) / is_true.sum(axis=1))
        return float(recall - ranks[is_true].mean() / len(candidates))

    neighbours = max(NEIGHBOUR_GRID, key=lambda choice: merit(DualSpaceKnn(catalogue, training, *choice)))
    problem = Problem(catalogue.features, with_negatives(training, random), is_symmetric=False)
    return Choices(*neighbours, max(GAMMAS, key=lambda gamma: merit(problem.solve(gamma))))
