"""Pairs of faces, seen from one side: a query is given, and its partners are sought.

To find headers for a body, the same methods are fitted to the reversed pairs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fontmill.pairing.catalogue import Flags, Floats, Rows

CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs of catalogue rows, each with the number of documents that use it."""

    queries: Rows
    partners: Rows
    counts: Floats
    face_count: int

    @classmethod
    def of(cls, queries: ArrayLike, partners: ArrayLike, counts: ArrayLike, face_count: int) -> "Pairs":
        """Sorted, with the counts of a repeated pair added up."""
        keys = np.asarray(queries, np.intp) * face_count + np.asarray(partners, np.intp)
        distinct, place = np.unique(keys, return_inverse=True)
        totals = np.bincount(place, np.broadcast_to(counts, keys.shape)).astype(np.float32)
        return cls(distinct // face_count, distinct % face_count, totals, face_count)

    def __len__(self) -> int:
        return len(self.queries)

    def where(self, keep: Flags) -> "Pairs":
        return Pairs(self.queries[keep], self.partners[keep], self.counts[keep], self.face_count)

    def among(self, faces: Flags) -> "Pairs":
        return self.where(faces[self.queries] & faces[self.partners])

    def reversed(self) -> "Pairs":
        return Pairs.of(self.partners, self.queries, self.counts, self.face_count)

    def weighted(self, weights: Floats) -> sparse.csr_array:
        """A matrix of queries by partners, with a weight for each pair."""
        return sparse.csr_array((weights, (self.queries, self.partners)), shape=(self.face_count,) * 2)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        return self.weighted(self.counts)

    @cached_property
    def distinct_queries(self) -> Rows:
        return np.unique(self.queries)

    @cached_property
    def distinct_partners(self) -> Rows:
        return np.unique(self.partners)

    @cached_property
    def document_counts(self) -> Floats:
        """For each face, the documents that use it as a partner."""
        return np.bincount(self.partners, self.counts, self.face_count).astype(np.float32)

    @cached_property
    def query_counts(self) -> Floats:
        """For each face, the distinct queries that it partners: the paper's t."""
        return np.bincount(self.partners, minlength=self.face_count).astype(np.float32)

    def popular(self, count: int) -> Flags:
        """Marks the `count` commonest partners."""
        commonest = np.lexsort((-self.query_counts, -self.document_counts))[:count]
        return np.isin(np.arange(self.face_count), commonest) & (self.document_counts > 0)

    def block(self, queries: Rows, candidates: Rows) -> Floats:
        """The document counts of every query with every candidate."""
        return self.matrix[queries].toarray()[:, candidates]


def blocks(rows: Rows, width: int, cells: int = CELLS_AT_ONCE) -> Iterator[Rows]:
    """`rows` in runs so short that a run by `width` columns has about `cells` cells."""
    size = max(1, cells // max(1, width))
    return (rows[start : start + size] for start in range(0, len(rows), size))
