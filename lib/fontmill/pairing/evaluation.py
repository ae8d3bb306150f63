"""Scores every method on queries that its training never saw: section 5.2 of Visual Font Pairing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from fontmill.errors import TooLittleData
from fontmill.intervals import Estimate, interval_of_sums
from fontmill.pairing.catalogue import Catalogue, Floats, Rows
from fontmill.pairing.folds import FOLDS, outer_folds
from fontmill.pairing.measures import CUTOFFS, accuracy, best_first, idf_weights, retrieval
from fontmill.pairing.model import Model
from fontmill.pairing.pairs import Pairs, blocks
from fontmill.pairing.settings import PairingSettings
from fontmill.pairing.training import fit

SMALL_LIST = 500
FEWEST_PAIRS = 10
FEWEST_QUERIES = 3
FEWEST_PARTNERS = 2


@dataclass(frozen=True)
class Fold:
    model: Model
    test: Pairs
    held_out: Rows
    """Every face of the catalogue that the model could not have seen as a query."""


@dataclass
class Outcomes:
    """A numerator and a denominator for each method, metric and held-out query."""

    groups: list[int] = field(default_factory=list)
    """What each query is resampled with: itself, or its family."""
    ratios: defaultdict[tuple[str, str], list[Floats]] = field(default_factory=lambda: defaultdict(list))

    def sums(self, method: str, metric: str) -> Floats:
        """The two numbers, added up within each group."""
        places = np.unique(self.groups, return_inverse=True)[1]
        return np.column_stack([np.bincount(places, part) for part in np.concatenate(self.ratios[method, metric]).T])

    def figures(self, seed: int) -> Iterator[tuple[str, str, Estimate, int]]:
        """Method, metric, the figure, and the number of queries behind it."""
        for (method, metric), parts in self.ratios.items():
            sums = self.sums(method, metric)
            if len(counted := sums[sums[:, 1] > 0]):
                estimate = interval_of_sums(counted, lambda total: total[:, 0] / total[:, 1], seed)
                count = sum(int(np.count_nonzero(part[:, 1])) for part in parts)
                yield method, metric, Estimate(*np.clip(estimate, 0, 1).tolist()), count


def require_enough(catalogue: Catalogue, pairs: Pairs) -> Pairs:
    """The pairs, if a model can be both trained and tested on them."""
    seen = pairs.among(catalogue.has_features)
    headers, partners = len(seen.distinct_queries), len(seen.distinct_partners)
    if len(seen) < FEWEST_PAIRS or headers <= FEWEST_QUERIES or partners < FEWEST_PARTNERS:
        raise TooLittleData(
            f"too few pairs of faces with features ({len(seen)}, of {headers} headers and {partners} partners, "
            f"where it takes {FEWEST_PAIRS}, of {FEWEST_QUERIES + 1} and {FEWEST_PARTNERS})"
        )
    return pairs


def folds_of(catalogue: Catalogue, pairs: Pairs, split: str, setting: str, settings: PairingSettings) -> Iterator[Fold]:
    """A model for each fold, fitted when it is asked for. One that leaves too little to learn from is passed over."""
    by_family = split == "family"
    pairs = pairs.reversed() if split == "partner" else pairs
    folds = outer_folds(catalogue, by_family)
    for fold in range(FOLDS):
        training, test = (pairs.where((folds[pairs.queries] == fold) == side) for side in (False, True))
        if setting == "non_popular":
            popular = training.popular(settings.popular_count)
            training, test = (part.where(~popular[part.partners]) for part in (training, test))
        # The paper's methods cannot see a face that has no features: testing on those would flatter ours.
        test, seen = test.among(catalogue.has_features), training.among(catalogue.has_features)
        groups = np.unique(catalogue.families[seen.queries]) if by_family else seen.distinct_queries
        if len(test) and len(groups) >= FEWEST_QUERIES and len(seen.distinct_partners) >= FEWEST_PARTNERS:
            yield Fold(fit(catalogue, training, settings.seed, by_family), test, np.flatnonzero(folds == fold))


def to_score(folds: Iterator[Fold], pairs: Pairs, settings: PairingSettings) -> list[Fold]:
    return list(islice(folds, None if settings.all_folds or len(pairs) < SMALL_LIST else 1))


def evaluate(folds: Sequence[Fold], by_family: bool, seed: int = 0) -> Outcomes:
    """As in the paper, the candidates are all the partners of the list, those of the test part included."""
    outcomes, random = Outcomes(), np.random.default_rng(seed)
    for fold in folds:
        catalogue = fold.model.paper.catalogue
        listed = np.union1d(fold.model.paper.pairs.partners, fold.test.partners)
        # Shuffled, so that tied scores are not ranked by name.
        candidates = random.permutation(listed[catalogue.has_features[listed]])
        for queries in blocks(fold.test.distinct_queries, len(candidates)):
            outcomes.groups += (catalogue.families[queries] if by_family else queries).tolist()
            for method, metric, ratios in _measure(fold, queries, candidates):
                outcomes.ratios[method, metric].append(ratios)
    return outcomes


def _measure(fold: Fold, queries: Rows, candidates: Rows) -> Iterator[tuple[str, str, Floats]]:
    families, idf = fold.model.paper.catalogue.families, idf_weights(fold.model.paper.pairs)
    scores, is_true = fold.model.scores(queries, candidates), fold.test.block(queries, candidates) > 0
    is_foreign = families[queries, None] != families[candidates]
    views = {
        "": (fold.test, np.ones_like(is_true)),
        "cross_family_": (fold.test.where(families[fold.test.queries] != families[fold.test.partners]), is_foreign),
    }
    for prefix, (test, is_allowed) in views.items():
        weightings = {"": np.ones_like(idf), "weighted_": idf}
        relevant: dict[str, NDArray] = {
            name: np.bincount(test.queries, weights[test.partners], test.face_count)[queries]
            for name, weights in weightings.items()
        }
        for method, score in scores.items():
            yield (method, f"{prefix}accuracy", accuracy(score > fold.model.thresholds[method], is_true, is_allowed))
            best = best_first(np.where(is_allowed, score, -np.inf), max(CUTOFFS))
            is_hit = np.take_along_axis(is_true & is_allowed, best, axis=1)
            for name, weights in weightings.items():
                for metric, ratios in retrieval(is_hit * weights[candidates[best]], relevant[name]):
                    yield method, f"{prefix}{name}{metric}", ratios
