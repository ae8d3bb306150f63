"""The interface of a pairing method, and the baselines of section 5.1 of Visual Font Pairing."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fontmill.pairing.catalogue import Catalogue, Floats, Rows
from fontmill.pairing.pairs import Pairs


class Method(Protocol):
    def score(self, queries: Rows, candidates: Rows) -> Floats:
        """A row for each query and a column for each candidate. Higher is better."""
        ...


@dataclass(frozen=True)
class Popularity:
    """The candidate's share of the documents, whatever the query."""

    pairs: Pairs

    def score(self, queries: Rows, candidates: Rows) -> Floats:
        shares = self.pairs.document_counts[candidates] / max(1, self.pairs.counts.sum())
        return np.tile(shares, (len(queries), 1))


@dataclass(frozen=True)
class SameFamily:
    """One within the query's family, and zero outside it."""

    catalogue: Catalogue

    def score(self, queries: Rows, candidates: Rows) -> Floats:
        families = self.catalogue.families
        return (families[queries, None] == families[candidates]).astype(np.float32)


@dataclass(frozen=True)
class SimpleKnn:
    """S-kNN: the cosine of the two faces' features."""

    catalogue: Catalogue

    def score(self, queries: Rows, candidates: Rows) -> Floats:
        return self.catalogue.cosines(queries, candidates)


@dataclass(frozen=True)
class ContrastSimilarity:
    """ConSim: −N·P, where P sums the positive products of two vectors' components and N the negative ones.

    The paper gives no formula. This one is attributed to Fontjoy, and reached us second-hand.
    """

    catalogue: Catalogue

    def score(self, queries: Rows, candidates: Rows) -> Floats:
        x, y = self.catalogue.features[queries], self.catalogue.features[candidates]
        # P + N = x·y and P − N = |x|·|y|, so two matrix products give every pair's −N·P.
        return ((np.abs(x) @ np.abs(y).T) ** 2 - (x @ y.T) ** 2) / 4
