"""NumPy array types that the models share, and a way to bound the memory of a large matrix product."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]

CELLS_AT_ONCE = 1 << 19


def blocks(indices: Indices, width: int, cells: int = CELLS_AT_ONCE) -> Iterator[Indices]:
    """`indices` in chunks, so that a matrix of one chunk by `width` columns has about `cells` cells."""
    size = max(1, cells // max(1, width))
    return (indices[start : start + size] for start in range(0, len(indices), size))


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1. A row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def quantised(vectors: Floats) -> NDArray[np.int8]:
    """Each row's direction in 8 bits. Its length is lost."""
    return np.rint(127 * vectors / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)).astype(np.int8)
