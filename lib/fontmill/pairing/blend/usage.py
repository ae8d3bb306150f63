"""Counts the sources that use each face and family, alone and together. Every matrix is sparse."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from fontmill.arrays import Floats, Indices
from fontmill.catalogue.catalogue import Catalogue
from fontmill.pairing.blend.tallies import Tallies
from fontmill.pairing.evidence import Evidence, Kind
from fontmill_schemas.corpus.columns import TASKS

type Counts = sparse.csr_array

DAMPING = 0.25
"""A source's votes beyond one count by this power."""


@dataclass(frozen=True)
class Usage:
    """A source counts about once, however many documents it has. Totals are given for each face."""

    catalogue: Catalogue
    evidence: Evidence
    task: str

    @cached_property
    def pairs(self) -> Evidence:
        return self.evidence.where(self.evidence.kinds == TASKS.index(self.task))

    @cached_property
    def cross_family_pairs(self) -> Evidence:
        families = self.catalogue.families
        return self.pairs.where(families[self.pairs.firsts] != families[self.pairs.seconds])

    @cached_property
    def uses(self) -> Evidence:
        """A row for each source and face that it uses in any role."""
        both = self.evidence.kinds != Kind.SAME_DOCUMENT
        rows = self.evidence.where(np.tile(np.flatnonzero(both), 2))
        faces = np.append(self.evidence.firsts[both], self.evidence.seconds[both])
        return Evidence(rows.kinds, rows.sources, faces, faces, np.minimum(rows.votes, 1), rows.origins)

    def totals(self, rows: Evidence, groups: Indices | None = None) -> Floats:
        """The sources whose rows have this face second, or any face of its group."""
        groups = np.arange(len(self.catalogue)) if groups is None else groups
        return _by_source(rows, groups[rows.seconds], len(groups)).sum(axis=1)[groups]

    @cached_property
    def partner_totals(self) -> Floats:
        return self.totals(self.pairs)

    @cached_property
    def family_uses(self) -> Floats:
        return self.family_sources.sum(axis=1)[self.catalogue.families]

    @cached_property
    def family_sources(self) -> Counts:
        """Families by the sources that use them."""
        return _by_source(self.uses, self.catalogue.families[self.uses.seconds], len(self.catalogue)).minimum(1)

    @cached_property
    def face_pairs(self) -> Counts:
        return pair_counts(self.pairs, np.arange(len(self.catalogue)))

    @cached_property
    def family_pairs(self) -> Counts:
        return pair_counts(self.cross_family_pairs, self.catalogue.families)

    @cached_property
    def shared_documents(self) -> Counts:
        """Families by families that are in one document, in either order."""
        counts = self._ordered_documents
        return (counts + counts.T).tocsr()

    @cached_property
    def links(self) -> Counts:
        """All that ties a family to another as its partner. Swapped roles and a shared document count for less."""
        ordered = self.family_pairs + self._ordered_documents / 2
        return (ordered + ordered.T / 2).tocsr()

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies.counted(self.catalogue, self.evidence, self.task)

    @cached_property
    def _ordered_documents(self) -> Counts:
        return pair_counts(self.evidence.where(self.evidence.kinds == Kind.SAME_DOCUMENT), self.catalogue.families)


def block(counts: Counts, rows: Indices, columns: Indices) -> Floats:
    return counts[rows][:, columns].toarray()


def _by_source(rows: Evidence, keys: Indices, key_count: int) -> Counts:
    counts = sparse.csr_array((rows.votes, (keys, rows.sources)), (key_count, len(rows.origins)), np.float32)
    counts.data = np.minimum(counts.data, counts.data**DAMPING)
    return counts


def pair_counts(rows: Evidence, groups: Indices) -> Counts:
    size = len(groups)
    distinct, keys = np.unique(groups[rows.firsts] * size + groups[rows.seconds], return_inverse=True)
    totals = _by_source(rows, keys, len(distinct)).sum(axis=1)
    return sparse.csr_array((totals, np.divmod(distinct, size)), (size, size), np.float32)
