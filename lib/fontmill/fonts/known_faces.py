"""An index of the corpus's named faces by their outlines, to find the face that a font really is."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fontmill.fonts.glyph import CHARACTERS, Glyph
from fontmill.fonts.shapes import signatures_of
from fontmill.fonts.stems import measure_stems

KNOWN_FACE = pa.schema(
    [
        *(("font_id", pa.string()), ("is_confirmed", pa.bool_()), ("document_count", pa.int64())),
        *(("stem_weight", pa.float32()), ("signatures", pa.binary())),
    ]
)
CREDIBILITY = [("is_confirmed", "descending"), ("document_count", "descending"), ("font_id", "ascending")]
"""The order in which faces with the same outlines have a claim to them."""
LEAST_MATCHING_GLYPHS = 3

_ROUNDING = 2
"""Units by which two copies of one outline may differ."""
LEAST_AGREEMENT = 0.85
"""Versions of a font redraw a few letters, and a document may show an alternate."""
_GRID = 6
_MOST_CANDIDATES = 200
_ABSENT = np.iinfo(np.int16).min
_ALPHABET = pa.array(list(CHARACTERS))


class Likeness(IntEnum):
    DIFFERENT = -1
    UNKNOWN = 0
    """They have too few letters in common."""
    SIMILAR = 1
    """The same bounds, as in another format of a font, or in a close clone."""
    SAME = 2


def character_indices(characters: pa.ChunkedArray) -> np.ndarray:
    return pc.index_in(characters, _ALPHABET).to_numpy()


def summarise_faces(glyphs: pa.Table) -> pa.Table:
    """A KNOWN_FACE for each face among glyphs sorted by face, with signatures, `vote_count` and `is_confirmed`."""
    signatures, characters = signatures_of(glyphs), character_indices(glyphs["character"])
    counts, is_confirmed = glyphs["vote_count"].to_numpy(), glyphs["is_confirmed"].to_numpy()
    rows = []
    for font_id, own, face in by_face(glyphs):
        alphabet = np.full((len(CHARACTERS), 5), _ABSENT, np.int16)
        alphabet[characters[own]] = signatures[own]
        stems = measure_stems(face)
        values = (font_id, bool(is_confirmed[own].any()), counts[own].max(), stems and stems.weight, alphabet.tobytes())
        rows.append(dict(zip(KNOWN_FACE.names, values, strict=True)))
    return pa.Table.from_pylist(rows, KNOWN_FACE)


def by_face(glyphs: pa.Table) -> Iterator[tuple[str, slice, list[Glyph]]]:
    """Each face of a sorted table, with its rows and its glyphs."""
    columns, start = glyphs.select(["font_id", *Glyph._fields]).to_pydict().values(), 0
    for font_id, rows in groupby(zip(*columns, strict=True), key=lambda row: row[0]):
        face = [Glyph(*row[1:]) for row in rows]
        yield font_id, slice(start, start + len(face)), face
        start += len(face)


class KnownFaces:
    """A face is its row here, and an earlier row is more credible."""

    def __init__(self, faces: pa.Table) -> None:
        faces = faces.sort_by(CREDIBILITY)
        # A face with both a font file and documents has two rows, as their versions may differ.
        self.ids: list[str] = faces["font_id"].to_pylist()
        self.rows: dict[str, list[int]] = {}
        for row, font_id in enumerate(self.ids):
            self.rows.setdefault(font_id, []).append(row)
        self.is_confirmed: list[bool] = faces["is_confirmed"].to_pylist()
        self.document_counts: list[int] = faces["document_count"].to_pylist()
        self.stem_weights: list[float | None] = faces["stem_weight"].to_pylist()
        self._signatures = np.frombuffer(b"".join(faces["signatures"].to_pylist()), np.int16).reshape(
            -1, len(CHARACTERS), 5
        )
        face, character = np.nonzero(self._signatures[..., 0] != _ABSENT)
        keys = _keys(character, self._signatures[face, character])
        order = np.argsort(keys, kind="stable")
        self._undisputed: dict[str, int] = {}
        self._keys, self._faces = keys[order], face[order].astype(np.int32)

    def check_glyphs(
        self, font_ids: pa.ChunkedArray, characters: np.ndarray, signatures: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Whether each glyph's id is that of an undisputed face with that letter, and whether the bounds agree."""
        distinct = pc.unique(font_ids)
        rows = np.array([self._undisputed_row(font_id) for font_id in distinct.to_pylist()], np.intp)
        rows = rows[pc.index_in(font_ids, distinct).to_numpy()]
        theirs = np.full((len(rows), 4), _ABSENT, np.int32)
        theirs[rows >= 0] = self._signatures[rows[rows >= 0], characters[rows >= 0], :4]
        return theirs[:, 0] != _ABSENT, (np.abs(theirs - signatures[:, :4]) <= _ROUNDING).all(axis=1)

    def _undisputed_row(self, font_id: str) -> int:
        """−1 if the id is unknown, or if it is unconfirmed and a more credible face has its outlines."""
        if font_id not in self._undisputed:
            row = self.rows.get(font_id, [-1])[0]
            if row >= 0 and not self.is_confirmed[row]:
                characters = np.flatnonzero(self._signatures[row, :, 0] != _ABSENT)
                row = (
                    row if min(self.matches(characters, self._signatures[row, characters]), default=row) >= row else -1
                )
            self._undisputed[font_id] = row
        return self._undisputed[font_id]

    def compare(self, faces: np.ndarray | list[int], characters: np.ndarray, signatures: np.ndarray) -> np.ndarray:
        """The Likeness of each of these faces to a font's glyphs."""
        theirs = self._signatures[np.asarray(faces, np.intp)[:, None], characters].astype(np.int32)
        shared = (theirs[..., 0] != _ABSENT).sum(axis=1)
        has_bounds = (np.abs(theirs[..., :4] - signatures[:, :4]) <= _ROUNDING).all(axis=2)
        has_curves = has_bounds & (theirs[..., 4] == signatures[:, 4])
        is_similar, is_same = (each.sum(axis=1) >= LEAST_AGREEMENT * shared for each in (has_bounds, has_curves))
        return (shared >= LEAST_MATCHING_GLYPHS) * (Likeness.DIFFERENT + 2 * is_similar + is_same)

    def matches(self, characters: np.ndarray, signatures: np.ndarray) -> dict[int, int]:
        """The faces that have a font's outlines, with their Likeness: the most alike, and then credible, first."""
        keys = _keys(characters, signatures)
        starts, stops = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        # A plain bar of an l or an I is the same in thousands of faces, of which the first are enough.
        stops = np.minimum(stops, starts + _MOST_CANDIDATES)
        hits = [self._faces[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
        candidates = np.unique(np.concatenate(hits))
        likeness = self.compare(candidates, characters, signatures)
        order = np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness >= Likeness.SIMILAR)]
        return dict(zip(candidates[order].tolist(), likeness[order].tolist(), strict=True))


def _keys(characters: np.ndarray, signatures: np.ndarray) -> np.ndarray:
    """A character and its bounds on a grid. Rounding moves some of a font's glyphs to another cell, but seldom all."""
    cells = (signatures[:, :4].astype(np.int64) + _GRID // 2) // _GRID + 4096  # the baseline lies in the middle of one
    return (characters.astype(np.int64) << 52) + (cells << [0, 13, 26, 39]).sum(axis=1)
