"""Groups documents that are editions or copies of one another, so that a split keeps them on one side."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

BANDS = 16
HASHES_IN_BAND = 3
"""Sets with half their items in common are joined 88% of the time, and with three quarters, always."""


def group_near_duplicates(documents: NDArray[np.intp], items: NDArray[np.intp]) -> NDArray[np.intp]:
    """A group for each document, by MinHash. Document `documents[i]`, numbered from 0, holds `items[i]`."""
    count, random = documents.max() + 1, np.random.default_rng(0)
    alike = []
    for _ in range(BANDS):
        signature = np.zeros(count, dtype=np.uint64)
        for _ in range(HASHES_IN_BAND):
            least = np.full(count, np.iinfo(np.uint64).max)
            np.minimum.at(least, documents, random.bit_generator.random_raw(items.max() + 1)[items])
            signature ^= least
        _, first, bucket = np.unique(signature, return_index=True, return_inverse=True)
        alike.append(first[bucket])
    edges = (np.tile(np.arange(count), BANDS), np.concatenate(alike))
    return connected_components(coo_array((np.ones(count * BANDS), edges), (count, count)), directed=False)[1]
