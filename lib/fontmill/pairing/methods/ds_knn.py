"""Dual-space k-NN: equations 1 and 2 of Visual Font Pairing.

    S(y) = 1/K2 · Σ cos(y, yₗ) · cos(x, xₗ) · idf(yₗ)

The K1 training queries nearest to x list their partners, once for each document. The sum runs over the K2
entries (xₗ, yₗ) of that list whose partners are nearest to y. Equation 1 leaves out idf(yₗ) = m / tₗ.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from fontmill.arrays import Floats, Indices, blocks
from fontmill.pairing.methods.base import Method, Parameters
from fontmill.pairing.pairs import Pairs
from fontmill.pairing.tuning import Validation
from fontmill.ranking import best_first

K1_GRID = (3, 10, 30, 100)
K2_GRID = (1, 5, 15)
CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class DualSpaceKnn(Method):
    k1: int = 10
    k2: int = 5
    uses_idf: bool = False

    needs_features = True

    @classmethod
    def tune(cls, validation: Validation) -> Parameters:
        """Searches one hyperparameter at a time."""
        if validation.is_too_small:
            return {}

        @cache
        def score(k1: int, k2: int, uses_idf: bool) -> float:
            return validation.score(cls(validation.catalogue, validation.training, k1, k2, uses_idf))

        k1 = max(K1_GRID, key=lambda k1: score(k1, cls.k2, cls.uses_idf))
        uses_idf = max((False, True), key=lambda uses_idf: score(k1, cls.k2, uses_idf))
        return {"k1": k1, "k2": max(K2_GRID, key=lambda k2: score(k1, k2, uses_idf)), "uses_idf": uses_idf}

    def score(self, queries: Indices, candidates: Indices) -> Floats:
        queries, rows = np.unique(queries, return_inverse=True)
        scores = np.zeros((len(queries), len(candidates)), np.float32)
        if not len(self._embedded_pairs) or not len(queries):
            return scores[rows]
        partners, weights, starts = self._neighbour_partners(queries)
        listed, positions = np.unique(partners, return_inverse=True)
        features = self.catalogue.features[listed]
        for columns in blocks(np.arange(len(candidates)), len(listed), CELLS_AT_ONCE):
            cosines = self.catalogue.features[candidates[columns]] @ features.T
            order = np.argsort(-cosines, axis=1)
            # The partners are sorted once for all queries, each of which then finds its nearest by the lowest rank.
            ranks = np.empty(order.shape[::-1], np.min_scalar_type(len(listed) * 2))
            ranks[order, np.arange(len(columns))[:, None]] = np.arange(len(listed))
            for row in range(len(queries)):
                span = slice(starts[row], starts[row + 1])
                scores[row, columns] = self._sum_nearest(positions[span], weights[span], ranks, order, cosines)
        return scores[rows] / self.k2

    @cached_property
    def _embedded_pairs(self) -> Pairs:
        return self.pairs.among(self.catalogue.has_features)

    def _nearest_queries(self, queries: Indices) -> tuple[Indices, Floats]:
        """The K1 training queries that are nearest to each query, nearest first, and their cosines."""
        features, faces, cosines = self.catalogue.features, [], []
        x = features[queries]
        for known in blocks(self._embedded_pairs.distinct_queries, max(x.shape), CELLS_AT_ONCE):
            block = x @ features[known].T
            best = best_first(block, self.k1)
            faces.append(known[best])
            cosines.append(np.take_along_axis(block, best, axis=1))
        best = best_first(np.hstack(cosines), self.k1)
        return np.take_along_axis(np.hstack(faces), best, axis=1), np.take_along_axis(np.hstack(cosines), best, axis=1)

    def _neighbour_partners(self, queries: Indices) -> tuple[Indices, Floats, Indices]:
        """Every query's list of its neighbours' partners, concatenated: partners, weights, and list offsets.

        A list is sorted by partner, then nearest query first, and holds no partner more than K2 times.
        """
        pairs, (nearest, cosines) = self._embedded_pairs, self._nearest_queries(queries)
        found = pairs.matrix[nearest.ravel()].tocoo()
        repeats = np.minimum(np.ceil(found.data), self.k2).astype(np.intp)
        # A fractional count takes whole entries, and spreads its weight over them.
        entry_weights = (found.data / np.ceil(found.data)).repeat(repeats)
        neighbours, partners = found.row.repeat(repeats), found.col.repeat(repeats)
        query_of_entry = neighbours // nearest.shape[1]
        keys = query_of_entry.astype(np.intp) * pairs.face_count + partners
        order = np.argsort(keys, kind="stable")
        order = order[np.arange(len(order)) - np.searchsorted(keys[order], keys[order]) < self.k2]
        partners = partners[order]
        weights = cosines.ravel()[neighbours[order]] * entry_weights[order]
        if self.uses_idf:
            weights = weights * len(pairs.distinct_queries) / pairs.query_counts[partners]
        return partners, weights, np.searchsorted(query_of_entry[order], np.arange(len(queries) + 1))

    def _sum_nearest(
        self, positions: Indices, weights: Floats, ranks: NDArray[np.unsignedinteger], order: Indices, cosines: Floats
    ) -> Floats:
        """For each candidate, the weighted sum of its cosines with the K2 nearest entries of one list."""
        count, width = order.shape
        repeats = np.bincount(positions, minlength=width)
        row_starts = np.arange(count) * width
        nearest = order.take(row_starts + _lowest(ranks[repeats > 0], self.k2))
        # A partner's entries are consecutive, and the last partner may give only some of its own.
        firsts, available = (repeats.cumsum() - repeats).take(nearest), repeats.take(nearest)
        taken = np.diff(np.minimum(available.cumsum(axis=0), self.k2), axis=0, prepend=0)
        cumulative = np.concatenate([[0], weights.cumsum(dtype=np.float64)])
        summed_weights = cumulative.take(firsts + taken) - cumulative.take(firsts)
        return (cosines.take(row_starts + nearest) * summed_weights).sum(axis=0)


def _lowest(ranks: NDArray[np.unsignedinteger], count: int) -> Indices:
    """The `count` lowest of each column's distinct ranks, in order. It overwrites `ranks`."""
    gaps = np.empty((min(count, len(ranks)), ranks.shape[1]), ranks.dtype)
    for gap in gaps:
        np.add(ranks.min(axis=0), 1, out=gap)
        ranks -= gap  # unsigned, so the rank just taken wraps round to the largest
    return gaps.cumsum(axis=0, dtype=np.intp) - 1
