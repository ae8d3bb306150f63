"""A list of font pairs, as a sparse matrix of query faces by their partners.

To find headers for a body, the same methods are fitted to the reversed pairs.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fontmill.arrays import Floats, Indices, Mask


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs of catalogue indices, each with a count of its uses."""

    queries: Indices
    partners: Indices
    counts: Floats
    """Above zero. A mined pair's may be fractional, since a prolific publisher's documents are weighted down."""
    face_count: int

    @classmethod
    def of(cls, queries: ArrayLike, partners: ArrayLike, counts: ArrayLike, face_count: int) -> Pairs:
        """Sorted, with the counts of a repeated pair added up."""
        keys = np.asarray(queries, np.intp) * face_count + np.asarray(partners, np.intp)
        distinct, inverse = np.unique(keys, return_inverse=True)
        totals = np.bincount(inverse, np.broadcast_to(counts, keys.shape)).astype(np.float32)
        return cls(distinct // face_count, distinct % face_count, totals, face_count)

    def __len__(self) -> int:
        return len(self.queries)

    def where(self, keep: Mask | Indices) -> Pairs:
        return Pairs(self.queries[keep], self.partners[keep], self.counts[keep], self.face_count)

    def among(self, faces: Mask) -> Pairs:
        return self.where(faces[self.queries] & faces[self.partners])

    def reversed(self) -> Pairs:
        return Pairs.of(self.partners, self.queries, self.counts, self.face_count)

    def weighted(self, weights: Floats) -> sparse.csr_array:
        """A matrix of queries by partners, with a weight for each pair."""
        return sparse.csr_array((weights, (self.queries, self.partners)), shape=(self.face_count,) * 2)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        return self.weighted(self.counts)

    @cached_property
    def sample_weights(self) -> Floats:
        """For methods that learn from each distinct pair once: one, or its count if that is less."""
        return np.minimum(self.counts, 1)

    @cached_property
    def distinct_queries(self) -> Indices:
        return np.unique(self.queries)

    @cached_property
    def distinct_partners(self) -> Indices:
        return np.unique(self.partners)

    @cached_property
    def partner_totals(self) -> Floats:
        """For each face, the summed counts of the pairs in which it is the partner."""
        return np.bincount(self.partners, self.counts, self.face_count).astype(np.float32)

    @cached_property
    def query_counts(self) -> Floats:
        """For each face, the distinct queries that it partners: the paper's t."""
        return np.bincount(self.partners, minlength=self.face_count).astype(np.float32)

    def popular(self, count: int) -> Mask:
        """Marks the `count` commonest partners."""
        commonest = np.lexsort((-self.query_counts, -self.partner_totals))[:count]
        return np.isin(np.arange(self.face_count), commonest) & (self.partner_totals > 0)

    def block(self, queries: Indices, candidates: Indices) -> Floats:
        """The counts of every query with every candidate."""
        return self.matrix[queries][:, candidates].toarray()
