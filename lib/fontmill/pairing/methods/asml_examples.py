"""The training examples of ASML: each pair that was seen, and a random one beside it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fontmill.arrays import Floats, Indices, blocks
from fontmill.catalogue.catalogue import Catalogue
from fontmill.pairing.lbfgs import one_scipy_thread
from fontmill.pairing.pairs import Pairs

NEGATIVE_DRAWS = 20
MAX_FACES = 60_000
"""A fit's time and memory follow its distinct faces more than its pairs."""
CACHE_CELLS = 1 << 16
"""A block of this many numbers stays in the processor's cache."""


@dataclass(frozen=True)
class Examples:
    faces: Indices
    """The distinct faces of the examples, as rows of the catalogue."""
    features: Floats
    """Those of `faces`."""
    x: Indices
    y: Indices
    """With `x`: each example's query and partner, as positions in `faces`. Sorted by query."""
    signs: Floats
    sample_weights: Floats
    """Each example's factor in the hinge loss."""

    @classmethod
    def of(cls, catalogue: Catalogue, pairs: Pairs, seed: int, max_pairs: int, max_faces: int = MAX_FACES) -> Examples:
        """From a random sample of the pairs, if there are more than `max_pairs` or they have more than `max_faces`."""
        random, pairs = np.random.default_rng(seed), pairs.among(catalogue.has_features)
        sample = pairs.where(random.choice(len(pairs), max_pairs, replace=False)) if len(pairs) > max_pairs else pairs
        sample = _with_few_faces(sample, max_faces, random)
        has_negative, negatives = _negatives(sample, pairs, random)
        pair_of = np.concatenate([np.arange(len(sample)), has_negative])
        ends = [sample.queries[pair_of], np.concatenate([sample.partners, negatives])]
        faces, (x, y) = np.unique(ends, return_inverse=True)
        order, dtype = np.argsort(x, kind="stable"), catalogue.features.dtype
        signs, weights = np.where(order < len(sample), 1, -1), sample.sample_weights[pair_of[order]]
        return cls(faces, catalogue.features[faces], x[order], y[order], signs.astype(dtype), weights.astype(dtype))

    def __len__(self) -> int:
        return len(self.signs)

    @cached_property
    def required_margins(self) -> Floats:
        """1 − s·f at G = M = I: what learning must add to each example's s·f for it to have no loss."""
        lengths = np.vecdot(self.features, self.features)
        return 1 - self.signs * (3 * self.dots(self.features, self.features) - lengths[self.x] - lengths[self.y])

    def dots(self, left: Floats, right: Floats) -> Floats:
        """left[x]·right[y] for each example."""
        products = np.empty(len(self), left.dtype)
        for block in blocks(np.arange(len(self)), left.shape[1], CACHE_CELLS):
            products[block] = np.vecdot(left.take(self.x[block], axis=0), right.take(self.y[block], axis=0))
        return products

    def totals(self, weights: Floats) -> Floats:
        """For each face, the summed weights of its examples."""
        count = len(self.faces)
        return (np.bincount(self.x, weights, count) + np.bincount(self.y, weights, count)).astype(weights.dtype)

    def principal_axes(self, count: int) -> Floats:
        """The rows are the directions in which the examples' faces extend most, each face counted as often as used."""
        from scipy.linalg import eigh  # slow to import, and `suggest` loads this module

        width, scales = self.features.shape[1], np.sqrt(self.totals(self.sample_weights))[:, None]
        moments = np.zeros((width, width), self.features.dtype)
        for block in blocks(np.arange(len(self.faces)), width, 1 << 22):
            scaled = self.features[block] * scales[block]
            moments += scaled.T @ scaled
        with one_scipy_thread():
            return np.ascontiguousarray(eigh(moments, subset_by_index=(max(0, width - count), width - 1))[1].T)


def _with_few_faces(pairs: Pairs, max_faces: int, random: np.random.Generator) -> Pairs:
    """All the pairs, or else as many random ones as have `max_faces` faces between them."""
    if len(np.union1d(pairs.queries, pairs.partners)) <= max_faces:
        return pairs
    order = random.permutation(len(pairs))
    faces = np.column_stack([pairs.queries, pairs.partners])[order].ravel()
    first_uses = np.sort(np.unique(faces, return_index=True)[1])
    return pairs.where(np.sort(order[: first_uses[max_faces] // 2]))


def _negatives(sample: Pairs, seen: Pairs, random: np.random.Generator) -> tuple[Indices, Indices]:
    """Negative sampling: rows of `sample`, each with a random partner that its query was never seen with, if any."""
    partners, waiting = np.zeros(len(sample), np.intp), np.arange(len(sample))
    for _ in range(NEGATIVE_DRAWS):
        if len(waiting):
            partners[waiting] = random.choice(sample.distinct_partners, len(waiting))
            waiting = waiting[seen.matrix[sample.queries[waiting], partners[waiting]] > 0]
    found = np.setdiff1d(np.arange(len(sample)), waiting, assume_unique=True)
    return found, partners[found]
