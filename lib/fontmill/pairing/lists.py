"""Turns a method's scores into lists of recommendations, each with one face of a design."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fontmill.arrays import Floats, Indices, Mask, blocks
from fontmill.pairing.blend.reasons import reasons
from fontmill.pairing.blend.steering import NEUTRAL
from fontmill.pairing.model import Model
from fontmill.ranking import best_first
from fontmill_schemas.pairing import BLEND

CELLS_AT_ONCE = 1 << 21


class Recommendation(NamedTuple):
    face: int
    score: float
    reason: str


class Ranked(NamedTuple):
    """A row for each query and recommended face."""

    queries: Indices
    ranks: Indices
    faces: Indices
    scores: Floats
    reasons: list[str]
    """Only `blend` gives any."""


def recommend(
    model: Model,
    query: int,
    allowed: Mask,
    *,
    method: str = BLEND,
    top: int = 10,
    contrast: float = NEUTRAL,
    without_popular: int = 0,
) -> list[Recommendation]:
    """The best of the allowed faces that suit the role, less that many of the commonest partners."""
    allowed = allowed & ~model.pool.popular(without_popular) if without_popular else allowed
    found = _rank(model, np.array([query]), model.pool.among(allowed, query), method, top, contrast)
    return [
        row
        for each in found
        for row in map(Recommendation, each.faces.tolist(), each.scores.tolist(), each.reasons, strict=True)
    ]


def recommend_all(
    model: Model, queries: Indices, allowed: Mask, *, method: str = BLEND, top: int = 10
) -> Iterator[Ranked]:
    """The same lists for many queries, a block of them at a time."""
    return _rank(model, queries, model.pool.among(allowed), method, top, NEUTRAL)


def _rank(
    model: Model, queries: Indices, candidates: Indices, name: str, top: int, contrast: float
) -> Iterator[Ranked]:
    if not len(candidates):
        return
    catalogue, method, scored_as = model.catalogue, model.methods[name], model.pool.scored_as
    candidates = candidates[np.argsort(catalogue.designs[candidates], kind="stable")]
    steering = model.pool.steering if name == BLEND else None
    for block in blocks(queries, len(candidates), CELLS_AT_ONCE):
        x, y = scored_as[block], scored_as[candidates]
        scores, choices = steering.scores(x, y, contrast) if steering else (method.score(x, y),) * 2
        is_ranked = catalogue.canonical[block, None] != catalogue.canonical[candidates]
        if method.needs_features:
            is_ranked &= catalogue.has_features[x, None] & catalogue.has_features[y]
        if method.zero_is_no_match:
            is_ranked &= scores > 0
        columns = _best_of_designs(catalogue.designs[candidates], np.where(is_ranked, choices, -np.inf))
        scores = np.take_along_axis(np.where(is_ranked, scores, -np.inf), columns, axis=1)
        if steering:
            scores = steering.without_repeats(scores, y[columns], top)
        best = best_first(scores, top)
        columns, scores = np.take_along_axis(columns, best, axis=1), np.take_along_axis(scores, best, axis=1)
        kept = rows, positions = np.nonzero(np.isfinite(scores))
        why = reasons(steering.blend, x[rows], y[columns[kept]], model.direction) if steering else [""] * len(rows)
        yield Ranked(block[rows], positions + 1, candidates[columns[kept]], scores[kept], why)


def _best_of_designs(designs: Indices, scores: Floats) -> Indices:
    """For each query and design, the column of its best face. Among equals the earlier wins."""
    _, starts, design_of = np.unique(designs, return_index=True, return_inverse=True)
    best = np.maximum.reduceat(scores, starts, axis=1)
    columns = np.where(scores == best[:, design_of], np.arange(len(designs), dtype=np.int32), len(designs))
    return np.minimum.reduceat(columns, starts, axis=1)
