"""What `blend` knows of a query and a candidate: the other methods' scores, and what they all miss."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fontmill.pairing.catalogue import Catalogue, Floats, Rows
from fontmill.pairing.pairs import Pairs
from fontmill_schemas.faces import CATEGORIES

NEIGHBOURHOODS = (1, 6, 36)
"""How many similar queries have a say, roughly: a neighbour's vote falls by e with so many ranks."""


@dataclass(frozen=True)
class Signals:
    catalogue: Catalogue
    pairs: Pairs

    def of(self, queries: Rows, candidates: Rows, scores: Mapping[str, Floats]) -> list[ArrayLike]:
        """Arrays that broadcast to queries by candidates. `scores` are the other methods' for the same."""
        popularity, *usage = self._usage(queries, candidates)
        return [
            popularity,
            *(scores[name] for name in ("same_family", "s_knn", "consim", "sml", "asml")),
            *usage,
            np.arcsinh(scores["ds_knn"]),
            *self._votes(queries, candidates),
            *self._contrasts(queries, candidates),
        ]

    @cached_property
    def _ballots(self) -> sparse.csr_array:
        """Each query has one vote, shared among its partners."""
        shares = np.log1p(self.pairs.counts)
        totals = np.bincount(self.pairs.queries, shares)
        return self.pairs.weighted((shares / totals[self.pairs.queries]).astype(np.float32))

    @cached_property
    def _links(self) -> sparse.csr_array:
        """The chance of stepping from a face to one that it was paired with, in either role."""
        links = self.pairs.matrix.sign() + self.pairs.matrix.sign().T
        return sparse.diags_array(1 / np.maximum(links.sum(axis=1), 1)) @ links

    def _usage(self, queries: Rows, candidates: Rows) -> Iterator[ArrayLike]:
        pairs, families = self.pairs, self.catalogue.families
        votes, partner_counts = self._ballots.sum(axis=0), np.diff(pairs.matrix.indptr)
        for usage in (votes, pairs.document_counts, pairs.query_counts, np.bincount(families, votes)[families]):
            yield np.log((usage[candidates] + 0.1) / usage.sum())
        yield pairs.query_counts[candidates] == 0
        yield np.log1p(partner_counts[candidates])
        yield np.log1p(pairs.query_counts[queries, None])

    def _votes(self, queries: Rows, candidates: Rows) -> Iterator[ArrayLike]:
        """What queries like this one were paired with: alike to the eye, by name, or by their company."""
        catalogue, voters = self.catalogue, self.pairs.distinct_queries
        partners, is_seen = self.pairs.distinct_partners, catalogue.has_features[queries, None]
        cosines = catalogue.cosines(queries, voters)
        ranks = np.argsort(np.argsort(-cosines, axis=1), axis=1).astype(np.float32)
        says = [np.exp(-np.minimum(ranks / reach, 30)) * is_seen for reach in NEIGHBOURHOODS]
        says += [kin[queries, None] == kin[voters] for kin in (catalogue.families, catalogue.superfamilies)]
        ballots = self._ballots[voters]
        for_faces = ballots[:, candidates]
        families = sparse.eye_array(len(catalogue), dtype=np.float32, format="csr")[catalogue.families]
        for_families = (ballots @ families)[:, catalogue.families[candidates]]
        shares = [say / np.maximum(say.sum(axis=1, keepdims=True, dtype=np.float32), 1) for say in says]
        for share in shares:
            yield np.log1p(100 * (share @ for_faces))
        for share in (shares[1], shares[3]):
            yield np.log1p(100 * (share @ for_families))
        typical = shares[1] @ ballots[:, partners] @ catalogue.features[partners]
        yield typical @ catalogue.features[candidates].T
        yield cosines.max(axis=1, keepdims=True)
        yield shares[3].any(axis=1, keepdims=True)

        # Two faces that went together with their roles swapped are likely to do so this way round too.
        yield self.pairs.matrix[candidates][:, queries].T.toarray() > 0
        yield np.log1p(100 * (self._links[queries] @ self._links)[:, candidates].toarray())
        yield np.log1p(100 * (self._links[queries] @ self._ballots)[:, candidates].toarray())

    def _contrasts(self, queries: Rows, candidates: Rows) -> Iterator[ArrayLike]:
        catalogue, column = self.catalogue, queries[:, None]
        yield column == candidates
        yield catalogue.superfamilies[column] == catalogue.superfamilies[candidates]
        both = np.concatenate([queries, candidates])
        kinds = (catalogue.categories[both, None] == CATEGORIES).astype(np.float32)
        yield kinds[: len(queries)] @ kinds[len(queries) :].T
        for kind in kinds.T:
            yield from (kind[: len(queries), None], kind[len(queries) :])
        for trait in (catalogue.weights / 300, catalogue.is_italic, catalogue.has_features):
            yield from (trait[column], trait[candidates])
        yield np.abs(catalogue.weights[column] - catalogue.weights[candidates]) / 300
        for trait in catalogue.fontview_scores.T:
            yield np.abs(trait[column] - trait[candidates])
