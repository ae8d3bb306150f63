"""Turns scores into lists that a person can use: readable bodies, and one face of a family."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fontmill.fonts.names import is_text_face
from fontmill.fonts.roles import suits_prose
from fontmill.pairing.catalogue import Catalogue, Flags, Floats, Rows
from fontmill.pairing.measures import best_first
from fontmill.pairing.model import VISUAL_METHODS, Model
from fontmill.pairing.pairs import blocks

LARGEST_POOL = 3000
TEXT_RANGES = {
    "weight": (0.1, 0.29),
    "stroke_contrast": (0, 0.8),
    "x_height": (5.5, 9.5),
    "ascender_length": (1.5, 7),
    "char_width": (5.3, 9),
}
"""Of FontView. Beyond them lie hairline and fat faces, capitals, small capitals, and very narrow or wide ones."""


class Ranked(NamedTuple):
    """Lists end to end."""

    queries: Rows
    ranks: Rows
    faces: Rows
    scores: Floats


def reads_as_body(catalogue: Catalogue) -> Flags:
    """Faces that suit prose and, as far as they were measured, have ordinary proportions."""
    passes = np.array(list(map(suits_prose, catalogue.ids.tolist(), catalogue.faces, catalogue.categories.tolist())))
    for name, (low, high) in TEXT_RANGES.items():
        passes &= ~((catalogue.measure(name) < low) | (catalogue.measure(name) > high))
    return passes


def eligible(model: Model, for_body: bool) -> Flags:
    """The faces that may be recommended. One that was never seen must at least have been paired."""
    catalogue = model.paper.catalogue
    allowed = catalogue.has_features | (model.paper.pairs.query_counts > 0)
    if for_body:
        allowed &= reads_as_body(catalogue)
    allowed[allowed] = [is_text_face(name) for name in catalogue.ids[allowed].tolist()]
    return allowed


def pool(model: Model, allowed: Flags) -> Rows:
    """The allowed faces, most used first. A huge catalogue is cut, so that a query's cost has a bound."""
    order = np.lexsort((model.paper.catalogue.departures, -model.paper.pairs.document_counts))
    return order[allowed[order]][:LARGEST_POOL]


def rank(
    model: Model, queries: Rows, candidates: Rows, methods: Sequence[str], top: int
) -> Iterator[tuple[str, Ranked]]:
    """Each method's `top` for each block of queries. Among equals, the earlier candidate of a family wins."""
    catalogue = model.paper.catalogue
    if not len(candidates):
        return
    candidates = candidates[np.argsort(catalogue.families[candidates], kind="stable")]
    _, starts, kin = np.unique(catalogue.families[candidates], return_index=True, return_inverse=True)
    for run in blocks(queries, len(candidates)):
        scores = model.scores(run, candidates)
        is_other = run[:, None] != candidates
        is_seen = catalogue.has_features[run, None] & catalogue.has_features[candidates]
        for method in methods:
            has_a_say = is_seen if method in VISUAL_METHODS else scores[method] > 0
            score = np.where(is_other & has_a_say, scores[method], -np.inf)
            family_best = np.maximum.reduceat(score, starts, axis=1)
            columns = np.where(score == family_best[:, kin], np.arange(len(kin), dtype=np.int32), len(kin))
            chosen = best_first(family_best, top)
            faces = candidates[np.take_along_axis(np.minimum.reduceat(columns, starts, axis=1), chosen, axis=1)]
            values = np.take_along_axis(family_best, chosen, axis=1)
            rows, places = np.nonzero(np.isfinite(values))
            yield method, Ranked(run[rows], places + 1, faces[rows, places], values[rows, places])
