"""The faces that the pairing methods know. Everywhere else a face is its row number here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fontmill.fonts.names import Face, describe

Rows = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

FONTVIEW = (
    *("grayscale", "stroke_contrast", "weight", "ascender_length", "descender_length"),
    *("char_width", "char_width_sd", "char_spacing", "x_height"),
)
_FIRST_WORD = re.compile(r"[A-Z]{2}|.[^A-Z]*")


@dataclass(frozen=True)
class Catalogue:
    ids: NDArray[np.str_]
    features: Floats
    """Of unit length, or all zero for a face that was never embedded or shows too few letters."""
    fontview: Floats
    """The columns of FONTVIEW, NaN where unknown."""
    categories: NDArray[np.str_]
    """Empty where unknown."""

    @classmethod
    def of(cls, ids: Sequence[str], features: Floats) -> "Catalogue":
        """A catalogue of faces that have not been measured."""
        unknown = np.full((len(ids), len(FONTVIEW)), np.nan, np.float32)
        return cls(np.array(ids, str), features, unknown, np.full(len(ids), ""))

    def __len__(self) -> int:
        return len(self.ids)

    def __add__(self, other: "Catalogue") -> "Catalogue":
        """Both, with every face of this one in the same row as before."""
        names = [field.name for field in fields(self)]
        return Catalogue(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))

    @cached_property
    def rows(self) -> dict[str, int]:
        return {font_id: row for row, font_id in enumerate(self.ids.tolist())}

    @cached_property
    def faces(self) -> list[Face]:
        return [describe(font_id) for font_id in self.ids.tolist()]

    @cached_property
    def has_features(self) -> Flags:
        return np.einsum("ij,ij->i", self.features, self.features) > 0

    @cached_property
    def families(self) -> Rows:
        return _codes([face.family for face in self.faces])

    @cached_property
    def superfamilies(self) -> Rows:
        """Families whose names start alike, as PT Sans and PT Serif do, were mostly drawn to go together."""
        return _codes([_FIRST_WORD.findall(face.family)[0] for face in self.faces])

    @cached_property
    def weights(self) -> Floats:
        return np.array([face.weight for face in self.faces], np.float32)

    @cached_property
    def is_italic(self) -> Flags:
        return np.array([face.is_italic for face in self.faces], bool)

    @cached_property
    def fontview_scores(self) -> Floats:
        """FontView in standard deviations from the mean, clipped, and zero where unknown."""
        known = np.ma.masked_invalid(self.fontview)
        return ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0).clip(-3, 3).astype(np.float32)

    def cosines(self, queries: Rows, candidates: Rows) -> Floats:
        return self.features[queries] @ self.features[candidates].T

    def measure(self, name: str) -> Floats:
        return self.fontview[:, FONTVIEW.index(name)]


def _codes(names: list[str]) -> Rows:
    return np.unique(names, return_inverse=True)[1]
