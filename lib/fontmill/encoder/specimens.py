"""What the encoder reads: the letters of many faces, as flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fontmill.fonts.glyph import LETTERS
from fontmill_schemas.faces import MIN_LETTERS


class Specimens(NamedTuple):
    images: np.ndarray
    """uint8, one square a glyph."""
    letters: np.ndarray
    """Each glyph's index in LETTERS."""
    advances: np.ndarray
    owners: np.ndarray
    """The index of each glyph's face."""
    face_count: int

    def slots(self) -> np.ndarray:
        """For each face and letter, the index of its glyph, or −1."""
        slots = np.full((self.face_count, len(LETTERS)), -1)
        slots[self.owners, self.letters] = np.arange(len(self.owners))
        return slots

    def select(self, slots: np.ndarray) -> "Specimens":
        """New faces, one for each row of glyph indices. −1 stands for no glyph."""
        owners, _ = np.nonzero(slots >= 0)
        chosen = slots[slots >= 0]
        return Specimens(self.images[chosen], self.letters[chosen], self.advances[chosen], owners, len(slots))


def collect(
    font_ids: Sequence[str] | np.ndarray,
    characters: Sequence[str] | np.ndarray,
    advances: Sequence[float] | np.ndarray,
    images: np.ndarray,
) -> tuple[list[str], Specimens]:
    """The faces with enough letters, in sorted order, from one row a glyph.

    Digits are left out: whether they are lining or old-style depends on the document, not on the face.
    """
    index_of = np.full(128, -1)
    index_of[[ord(letter) for letter in LETTERS]] = np.arange(len(LETTERS))
    letters = index_of[np.asarray(characters, "U1").view(np.uint32)]
    names, owners = np.unique(np.asarray(font_ids, str), return_inverse=True)
    is_enough = np.bincount(owners[letters >= 0], minlength=len(names)) >= MIN_LETTERS
    keep = (letters >= 0) & is_enough[owners]
    owners = (np.cumsum(is_enough) - 1)[owners[keep]]
    widths = np.asarray(advances, np.float32)[keep]
    kept = names[is_enough].tolist()
    return kept, Specimens(images[keep], letters[keep], widths, owners, len(kept))
