"""Dual-space k-NN: equations 1 and 2 of Visual Font Pairing.

    S(y) = 1/K2 · Σ cos(y, yₗ) · cos(x, xₗ) · idf(yₗ)

The K1 training queries nearest to x list their partners, once for each document. The sum runs over the K2
entries (xₗ, yₗ) of that list whose partners are nearest to y. Equation 1 leaves out idf(yₗ) = m / tₗ.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fontmill.pairing.catalogue import Catalogue, Floats, Rows
from fontmill.pairing.pairs import Pairs, blocks

CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class DualSpaceKnn:
    catalogue: Catalogue
    pairs: Pairs
    k1: int
    k2: int
    uses_idf: bool

    def score(self, queries: Rows, candidates: Rows) -> Floats:
        scores = np.zeros((len(queries), len(candidates)), np.float32)
        if not len(self._seen):
            return scores
        partners, weights, starts = self._lists(queries)
        listed, places = np.unique(partners, return_inverse=True)
        for columns in blocks(np.arange(len(candidates)), len(listed), CELLS_AT_ONCE):
            cosines = self.catalogue.cosines(candidates[columns], listed)
            order = np.argsort(-cosines, axis=1)
            # Ranking the partners once lets every query find its nearest with minima of small integers.
            ranks = np.empty(order.shape[::-1], np.min_scalar_type(len(listed) * 2))
            ranks[order, np.arange(len(columns))[:, None]] = np.arange(len(listed))
            for row in range(len(queries)):
                span = slice(starts[row], starts[row + 1])
                scores[row, columns] = self._sum_nearest(places[span], weights[span], ranks, order, cosines)
        return scores / self.k2

    @cached_property
    def _seen(self) -> Pairs:
        return self.pairs.among(self.catalogue.has_features)

    def _lists(self, queries: Rows) -> tuple[Rows, Floats, Rows]:
        """Every query's list, end to end: each entry's partner and weight, and where each list starts.

        A list is sorted by partner, then nearest query first, and holds no partner more than K2 times.
        """
        seen, known = self._seen, self._seen.distinct_queries
        cosines = self.catalogue.cosines(queries, known)
        nearest = np.argsort(-cosines, axis=1)[:, : self.k1]
        found = seen.matrix[known[nearest].ravel()].tocoo()
        repeats = np.minimum(found.data, self.k2).astype(np.intp)
        neighbours, partners = found.row.repeat(repeats), found.col.repeat(repeats)
        owners = neighbours // nearest.shape[1]
        keys = owners.astype(np.intp) * seen.face_count + partners
        order = np.argsort(keys, kind="stable")
        order = order[np.arange(len(order)) - np.searchsorted(keys[order], keys[order]) < self.k2]
        partners = partners[order]
        weights = np.take_along_axis(cosines, nearest, axis=1).ravel()[neighbours[order]]
        if self.uses_idf:
            weights = weights * len(known) / seen.query_counts[partners]
        return partners, weights, np.searchsorted(owners[order], np.arange(len(queries) + 1))

    def _sum_nearest(
        self, places: Rows, weights: Floats, ranks: NDArray[np.unsignedinteger], order: Rows, cosines: Floats
    ) -> Floats:
        """For each candidate, the weighted sum of its cosines with the K2 nearest entries of one list."""
        count, width = order.shape
        repeats = np.bincount(places, minlength=width)
        firsts = repeats.cumsum() - repeats
        running = np.concatenate([[0], weights.cumsum(dtype=np.float64)])
        distinct = np.flatnonzero(repeats)
        ahead, offsets = ranks[distinct], np.arange(count) * width
        passed, wanted, total = offsets.copy(), np.full(count, self.k2), np.zeros(count)
        for _ in range(min(self.k2, len(distinct))):
            step = ahead.min(axis=0)
            passed += step
            place = order.take(passed)
            taken, first = np.minimum(repeats.take(place), wanted), firsts.take(place)
            total += cosines.take(offsets + place) * (running.take(first + taken) - running.take(first))
            wanted -= taken
            passed += 1
            ahead -= step + 1  # unsigned: the partner just taken wraps round to the back
        return total
