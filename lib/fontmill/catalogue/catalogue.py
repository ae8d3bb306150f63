"""The catalogue of faces, with their features and measurements. The models know a face by its index here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fontmill.arrays import Floats, Indices, Mask
from fontmill.catalogue.clones import design_codes
from fontmill.fonts.face_table import FaceTable
from fontmill.fonts.glyph import CHARACTERS
from fontmill.fonts.names import Face, is_text_face
from fontmill_schemas.faces import FEATURE_COUNT, TAGS
from fontmill_schemas.features import CHARACTERISTICS

_COLUMNS = ("ids", "features", "fontview", "categories", "tags", "advances", "is_offered")
_FIRST_WORD = re.compile(r"[A-Z]{2}|.[^A-Z0-9]*")


@dataclass(frozen=True)
class Catalogue:
    ids: NDArray[np.str_]
    features: Floats
    """Of unit length, or all zero for a face that was never embedded or shows too few letters."""
    fontview: Floats
    """The columns of CHARACTERISTICS, NaN where unknown."""
    categories: NDArray[np.str_]
    """Empty where unknown."""
    tags: Floats
    """The probability of each of TAGS, NaN where unknown."""
    advances: Floats
    """The advance width of each of CHARACTERS, at 1,000 units an em. NaN where the face lacks it."""
    is_offered: Mask
    """Whether a list may hold the face when the question sets no limits. A bundle knows more faces than it offers."""
    face_table: FaceTable = field(default_factory=FaceTable)
    stored_designs: Indices | None = None

    @classmethod
    def of(cls, ids: Sequence[str], features: Floats) -> Catalogue:
        """A catalogue of faces that have not been measured."""
        fontview, tags, advances = (
            np.full((len(ids), len(columns)), np.nan, np.float32) for columns in (CHARACTERISTICS, TAGS, CHARACTERS)
        )
        return cls(
            np.array(ids, str), features, fontview, np.full(len(ids), ""), tags, advances, np.ones(len(ids), bool)
        )

    @classmethod
    def from_tables(cls, metrics: pa.Table, features: Iterable[pa.RecordBatch]) -> Catalogue:
        """From the rows of `font_metrics` and `font_features`."""
        ids = metrics["font_id"].to_pylist()
        rows = {font_id: row for row, font_id in enumerate(ids)}
        vectors = np.zeros((len(ids), FEATURE_COUNT), np.float32)
        for batch in features:
            values = batch["features"].flatten().to_numpy().reshape(-1, FEATURE_COUNT)
            vectors[[rows[font_id] for font_id in batch["font_id"].to_pylist()]] = values
        fontview = np.array([metrics[name].to_pylist() for name in CHARACTERISTICS], np.float32).T
        categories = [category or "" for category in metrics["category"].to_pylist()]
        return replace(cls.of(ids, vectors), fontview=fontview, categories=np.array(categories, str))

    def __len__(self) -> int:
        return len(self.ids)

    def updated(self, other: Catalogue) -> Catalogue:
        """With the other's faces, which replace any of the same name. No face changes its index."""
        sources = self.rows | {font_id: len(self) + row for font_id, row in other.rows.items()}
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(other, name)])[list(sources.values())]
            for name in _COLUMNS
        }
        return replace(self, **columns, face_table=self.face_table.extended(other.face_table), stored_designs=None)

    def take(self, rows: Indices | Mask) -> Catalogue:
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return replace(self, **columns, stored_designs=None)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {font_id: row for row, font_id in enumerate(self.ids.tolist())}

    @cached_property
    def faces(self) -> list[Face]:
        return [self.face_table.face(font_id) for font_id in self.ids.tolist()]

    @cached_property
    def canonical(self) -> Indices:
        """The index of each face's canonical edition."""
        canonical_ids = map(self.face_table.canonical_id, self.ids.tolist())
        return np.array([self.rows.get(font_id, own) for own, font_id in enumerate(canonical_ids)], np.intp)

    @cached_property
    def has_features(self) -> Mask:
        return np.einsum("ij,ij->i", self.features, self.features) > 0

    @cached_property
    def families(self) -> Indices:
        return _codes([face.family for face in self.faces])

    @cached_property
    def designs(self) -> Indices:
        """Families grouped with their clones. A list holds one face of each."""
        return design_codes(self) if self.stored_designs is None else self.stored_designs.astype(np.intp)

    @cached_property
    def superfamilies(self) -> Indices:
        """Families grouped by their first word. Those like PT Sans and PT Serif were mostly drawn to go together."""
        return _codes([_FIRST_WORD.findall(face.family)[0] for face in self.faces])

    @cached_property
    def weights(self) -> Floats:
        return np.array([face.weight for face in self.faces], np.float32)

    @cached_property
    def is_italic(self) -> Mask:
        return np.array([face.is_italic for face in self.faces], bool)

    @cached_property
    def distances_from_regular(self) -> Indices:
        return np.array([face.distance_from_regular for face in self.faces], np.intp)

    @cached_property
    def standardised_fontview(self) -> Floats:
        """FontView in standard deviations from the mean, clipped, and zero where unknown."""
        known = np.ma.masked_invalid(self.fontview)
        return ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0).clip(-3, 3).astype(np.float32)

    @cached_property
    def is_text(self) -> Mask:
        """False for icons, symbols and mathematics."""
        return np.array([is_text_face(font_id) for font_id in self.ids.tolist()], bool)

    def has_features_of(self, font_id: str) -> bool:
        return font_id in self.rows and bool(self.has_features[self.rows[font_id]])

    def one_edition_of_each(self, rows: Indices) -> Indices:
        """In their order. Of a face's editions, the canonical one is kept if it is there."""
        order = np.argsort(self.canonical[rows] != rows, kind="stable")
        return rows[np.sort(order[np.unique(self.canonical[rows[order]], return_index=True)[1]])]

    def cosines(self, queries: Indices, candidates: Indices) -> Floats:
        return self.features[queries] @ self.features[candidates].T

    def characteristic(self, name: str) -> Floats:
        return self.fontview[:, CHARACTERISTICS.index(name)]


def _codes(names: list[str]) -> Indices:
    return np.unique(names, return_inverse=True)[1]
