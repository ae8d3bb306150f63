"""The outlines of the letters and digits that a document draws with its embedded fonts."""

import numpy as np

from fontmill.fonts.glyph import CHARACTERS, UNITS_PER_EM, Faces, Glyph
from fontmill.pdf.freetype import trace_all
from fontmill.pdf.glyphs import Glyphs, Spans
from fontmill.pdf.typefaces import Typeface

_SLOTS = len(CHARACTERS) + 1
_SLOT_OF = np.zeros(128, np.uint8)  # 0 for any other character
_SLOT_OF[list(CHARACTERS.encode())] = range(1, _SLOTS)


class Outlines:
    """One glyph for each face and character of a document."""

    def __init__(self) -> None:
        self._faces: dict[str, dict[str, Glyph]] = {}

    def collect(self, used: list[Typeface], spans: Spans, glyphs: Glyphs) -> None:
        if not len(glyphs.code):
            return
        chosen = _commonest(len(used), spans, glyphs)
        for typeface, row in zip(used, chosen, strict=True):
            if typeface.font_id and typeface.is_embedded and typeface.is_text and not typeface.is_type3:
                face = self._faces.setdefault(typeface.font_id, {})
                is_new = row >= 0
                is_new[[CHARACTERS.index(character) for character in face]] = False
                new = row[is_new]
                characters = map(chr, glyphs.code[new].tolist())
                outlines = trace_all(typeface.font, glyphs.glyph_id[new].tolist())
                advances = np.abs(glyphs.advance[new] * UNITS_PER_EM).round().tolist()
                face |= {
                    glyph.character: glyph for glyph in map(Glyph, characters, outlines, advances) if glyph.outline
                }

    def faces(self) -> Faces:
        return {
            font_id: sorted(face.values())
            for font_id, face in sorted(self._faces.items())
            if face and not _is_scrambled(face)
        }


def _commonest(face_count: int, spans: Spans, glyphs: Glyphs) -> np.ndarray:
    """For each font and each of CHARACTERS, where it is drawn, or −1.

    A character may have a second glyph, such as a small capital. The one that is drawn more is taken.
    """
    is_whole = glyphs.glyph_id > 0
    # Neither the first letter of a ligature nor a letter that is drawn in several parts.
    is_whole[:-1] &= (glyphs.glyph_id[1:] | glyphs.code[1:]) >= 0
    slot = ((spans.typeface + 1) * _SLOTS).take(glyphs.span)
    slot += _SLOT_OF.take(glyphs.code, mode="clip") * is_whole
    chosen = np.full((face_count + 1) * _SLOTS, -1)
    chosen[slot] = np.arange(len(slot))
    differing = np.flatnonzero(glyphs.glyph_id.take(chosen).take(slot) != glyphs.glyph_id)
    is_outnumbered = 2 * np.bincount(slot[differing], minlength=len(chosen)) > np.bincount(slot, minlength=len(chosen))
    differing = differing[is_outnumbered[slot[differing]]]
    chosen[slot[differing]] = differing
    return chosen.reshape(-1, _SLOTS)[1:, 1:]


def _is_scrambled(face: dict[str, Glyph]) -> bool:
    """Whether the glyphs stand under the wrong letters: no design makes i or l much wider than m or w."""
    narrow = [face[letter].advance for letter in "il" if letter in face]
    wide = [face[letter].advance for letter in "mw" if letter in face]
    return bool(narrow and wide) and max(narrow) > 1.2 * min(wide)
