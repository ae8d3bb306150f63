"""The feature space: each face's nearest neighbours, and a flat map on which they lie close."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Rows = NDArray[np.intp]

EXACT_UP_TO = 5_000
CELL_SIZE = 250
CELLS_A_FACE = 4
BLOCK = 1_000
EPOCHS = 200
MOST_STEPS = 15_000_000


def neighbours(vectors: Vectors, count: int) -> Rows:
    """By cosine, nearest first. A face stands in for the neighbours that it lacks."""
    found = np.repeat(np.arange(len(vectors))[:, None], count, axis=1)
    for queries, candidates in _cells(vectors):
        known, top = vectors[candidates].T, min(count, len(candidates))
        for start in range(0, len(queries), BLOCK):
            block = queries[start : start + BLOCK]
            cosines, rows = vectors[block] @ known, np.arange(len(block))
            cosines[rows, np.searchsorted(candidates, block)] = -2
            for rank in range(top):  # for so few, quicker than a partition
                nearest = cosines.argmax(axis=1)
                found[block, rank] = candidates[nearest]
                cosines[rows, nearest] = -3
    return found


def _cells(vectors: Vectors) -> list[tuple[Rows, Rows]]:
    """Queries and their candidates. In a large catalogue a face is filed under its few nearest centres."""
    everyone = np.arange(len(vectors))
    if len(vectors) <= EXACT_UP_TO:
        return [(everyone, everyone)]
    sample = vectors[:: CELL_SIZE // 25]
    centres = sample[::25]
    for _ in range(3):
        is_member = (centres @ sample.T).argmax(axis=0) == np.arange(len(centres))[:, None]
        centres = is_member[is_member.any(axis=1)].astype(np.float32) @ sample
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    nearest = np.vstack(
        [
            np.argsort(-(vectors[start : start + BLOCK] @ centres.T), axis=1)[:, :CELLS_A_FACE].copy()
            for start in range(0, len(vectors), BLOCK)
        ]
    )
    return [
        (np.flatnonzero(nearest[:, 0] == cell), np.flatnonzero(nearest == cell) // nearest.shape[1])
        for cell in np.unique(nearest[:, 0])
    ]


def flatten(vectors: Vectors, near: Rows) -> NDArray[np.complex64]:
    """Places in the unit square, by UMAP's forces from a start on the two principal components.

    Neighbours attract and random faces repel. Points are complex numbers, which halves the array passes.
    """
    random, count = np.random.default_rng(0), len(vectors)
    points = _principal_plane(vectors, random)
    points += (0.01 * random.standard_normal((count, 2))).astype(np.float32).view(np.complex64)[:, 0]
    epochs = min(EPOCHS, MOST_STEPS // near.size)
    for rate in np.linspace(1, 0, epochs, endpoint=False, dtype=np.float32):
        for others in near.T:
            gap = points[others] - points
            pull = gap * (rate / (2 + 2 * np.abs(gap) ** 2))
            points += pull
            points[others] -= pull  # of the faces that share a neighbour, one moves it
            gap = points - np.roll(points, random.integers(count))
            square = np.abs(gap) ** 2
            points += gap * (4 * rate / ((0.1 + square) * (1 + square)))
    return (_spread(points.real) + 1j * _spread(points.imag)).astype(np.complex64)


def _principal_plane(vectors: Vectors, random: np.random.Generator) -> NDArray[np.complex64]:
    sample = vectors[:: len(vectors) // BLOCK + 1]
    sample = sample - sample.mean(axis=0)
    axes = random.standard_normal((vectors.shape[1], 2), dtype=np.float32)
    for _ in range(12):
        axes = np.linalg.qr(sample.T @ (sample @ axes)).Q
    plane = vectors @ axes
    plane -= plane.mean(axis=0)
    return (plane * (4 / (plane.std() + np.float32(1e-6)))).view(np.complex64)[:, 0]


def _spread(values: Vectors) -> NDArray[np.float64]:
    """Half by value and half by rank, so that a few far faces do not crowd the rest into a corner."""
    by_rank = (values.argsort().argsort() + 0.5) / len(values)
    return (by_rank + (values - values.min()) / (np.ptp(values) or 1)) / 2
