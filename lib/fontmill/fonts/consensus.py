"""Outline consensus: one outline for each face and character, by the majority of the documents that embed it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fontmill.fonts.shapes import SIGNATURE, signatures_of

COLUMNS = ("font_id", "character", "outline", "advance", *SIGNATURE.names, "vote_count", "first_document")
_SAME_WITHIN = 12
"""Units by which two files of one design may differ in a glyph's advance or bounds."""
_LEAST_DISPUTED_CHARACTERS = 3
_LOOKALIKES = str.maketrans("I1O0", "lloo")


def outline_consensus(votes: pa.Table) -> pa.Table:
    """The majority's row for each face and character, and whether the face's name covers two designs.

    `votes` has COLUMNS, one row for each distinct outline, and all the rows of any face that it has. Other columns
    are passed on. `first_document`, the least id among the documents that hold an outline, lets a document be
    judged as a whole: if most of its glyphs are outvoted, those that nobody else has are dropped with them.
    """
    order = [("font_id", "ascending"), ("character", "ascending"), ("vote_count", "descending")]
    votes = votes.sort_by([*order, *((name, "ascending") for name in ("first_document", "outline", "advance"))])
    if not len(votes):
        return votes.append_column("has_conflicting_outlines", pa.array([], pa.bool_()))
    face, count = _codes(votes["font_id"]), votes["vote_count"].to_numpy()
    letter = _codes(votes["character"])
    glyph = np.cumsum(np.diff(face * 128 + letter, prepend=-1) != 0) - 1

    is_contested = np.bincount(glyph)[glyph] > 1
    shape = np.column_stack([votes["advance"].to_numpy(), signatures_of(votes)[:, :4]])
    winner = _winners(glyph, shape, count)
    is_outvoted = (np.abs(shape - shape[winner[glyph]]) > _SAME_WITHIN).any(axis=1)

    is_kept = ~_is_misfiled(votes, face, count)
    document = np.unique(face * len(votes) + _codes(votes["first_document"]), return_inverse=True)[1]
    lost, agreed = (
        np.bincount(document, is_outvoted),
        np.bincount(document, ~is_outvoted & (is_contested | (count > 1))),
    )
    is_kept &= ~((lost >= _LEAST_DISPUTED_CHARACTERS) & (lost > agreed))[document] | (count > 1) & is_contested

    disputed = np.bincount(face[winner], np.bincount(glyph, is_outvoted) > 0)
    shared = np.bincount(face[winner], np.bincount(glyph, count) > 1)
    has_conflict = (disputed >= _LEAST_DISPUTED_CHARACTERS) & (disputed > 0.4 * shared)
    winner = winner[is_kept[winner]]
    return votes.take(winner).append_column("has_conflicting_outlines", pa.array(has_conflict[face[winner]]))


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    """One number for each distinct value."""
    return pc.index_in(column, pc.unique(column)).to_numpy().astype(np.int64)


def _winners(glyph: np.ndarray, shape: np.ndarray, count: np.ndarray) -> np.ndarray:
    """The best row of each glyph. Files of one design spell its outline in several ways, which pool votes."""
    first = np.flatnonzero(np.diff(glyph, prepend=-1))
    rank = np.arange(len(glyph)) - first[glyph]
    support = np.zeros(len(glyph))
    for place in range(min(int(rank.max()) + 1, 8)):
        rows = np.flatnonzero(np.bincount(glyph)[glyph] > max(place, 1))
        leader = first[glyph[rows]] + place
        agrees = (np.abs(shape[rows] - shape[leader]) <= _SAME_WITHIN).all(axis=1)
        support += np.bincount(leader, count[rows] * agrees, len(glyph))
    return np.lexsort((rank, -support, glyph))[first]


def _is_misfiled(votes: pa.Table, face: np.ndarray, count: np.ndarray) -> np.ndarray:
    """Whether more documents give the same outline to another character, as they do after a bad encoding."""
    outline = _codes(votes["outline"]) * (face.max() + 1) + face
    order = np.lexsort((-count, outline))
    is_first = np.diff(outline[order], prepend=-1) != 0
    owner = np.empty(len(order), np.intp)
    owner[order] = order[is_first][is_first.cumsum() - 1]
    characters = pc.unique(votes["character"])
    folded = np.array([ord(each.translate(_LOOKALIKES).lower()) for each in characters.to_pylist()])
    letter = folded[_codes(votes["character"])]
    return (letter != letter[owner]) & (count < count[owner])
