"""Asymmetric similarity metric learning: equations 5 and 6 of Visual Font Pairing.

    f(x, y) = xᵀGy − (x − y)ᵀM(x − y)                                   (5)
    minimise Σₜ max(0, 1 − sₜ·f(xₜ, yₜ)) + γ/2·(‖M − I‖² + ‖G − I‖²)     (6)

where sₜ is 1 for a pair that was seen and −1 for a random one. At the optimum, with dₜ = xₜ − yₜ,

    G = I + Σₜ wₜ·xₜyₜᵀ,    M = I − Σₜ wₜ·dₜdₜᵀ,    0 ≤ sₜwₜ ≤ 1/γ

so a model is one weight for each training pair. SML is the same with G replaced by (G + Gᵀ)/2.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.linalg import multi_dot
from scipy import sparse

from fontmill.pairing.catalogue import Floats, Rows
from fontmill.pairing.pairs import blocks


@dataclass(frozen=True)
class Metric:
    features: Floats
    queries: Rows
    partners: Rows
    weights: Floats
    is_symmetric: bool
    lengths: Floats
    """xᵀMx for each face, and NaN until it is first needed: every query asks for the same candidates."""

    def score(self, queries: Rows, candidates: Rows) -> Floats:
        """Equation 5, expanded to xᵀ(G + 2M)y − xᵀMx − yᵀMy so that a block is a matrix product."""
        x, y = self.features[queries], self.features[candidates]
        cross = (3 * x + multi_dot([x, self._support.T, self._factors[0]])) @ y.T
        return cross - self.squared_lengths(queries)[:, None] - self.squared_lengths(candidates)

    @cached_property
    def _places(self) -> tuple[Rows, Rows, Rows]:
        """The faces of the training pairs, and where each pair's two are among them."""
        faces, places = np.unique([self.queries, self.partners], return_inverse=True)
        return faces, places[0], places[1]

    @cached_property
    def _support(self) -> Floats:
        return self.features[self._places[0]]

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """A and B such that G + 2M = 3I + ZᵀA and M = I − ZᵀB, where Z holds the training faces."""
        faces, x, y = self._places
        edges = sparse.csr_array((self.weights, (x, y)), shape=(len(faces),) * 2)
        forward, backward = edges @ self._support, edges.T @ self._support
        shrink = (edges.sum(axis=0) + edges.sum(axis=1))[:, None] * self._support - forward - backward
        return ((forward + backward) / 2 if self.is_symmetric else forward) - 2 * shrink, shrink

    def squared_lengths(self, faces: Rows) -> Floats:
        for new in blocks(faces[np.isnan(self.lengths[faces])], self.features.shape[1], 1 << 23):
            x = self.features[new]
            self.lengths[new] = np.vecdot(x - multi_dot([x, self._support.T, self._factors[1]]), x)
        return self.lengths[faces]
