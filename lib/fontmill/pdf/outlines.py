"""The outlines of the letters and digits that a document draws with its embedded fonts."""

from functools import lru_cache
from typing import Any

import numpy as np
from pymupdf import mupdf

from fontmill.fonts.glyph import CHARACTERS, UNITS_PER_EM, Faces, Glyph
from fontmill.pdf.glyphs import Glyphs, Spans
from fontmill.pdf.memory import path_data
from fontmill.pdf.typefaces import Typeface

_SLOTS = len(CHARACTERS) + 1
_SLOT_OF = np.zeros(128, np.uint8)  # 0 for any other character
_SLOT_OF[list(CHARACTERS.encode())] = range(1, _SLOTS)
_TO_UNITS = mupdf.FzMatrix(UNITS_PER_EM, 0, 0, UNITS_PER_EM, 0, 0)
_TO_UNITS_IN_C = _TO_UNITS.internal()
# MuPDF's path commands, with how many coordinates each takes. In lower case, one also closes its contour.
_SEGMENTS = {
    "M": (2, "M%d %d"),
    "L": (2, "L%d %d"),
    "H": (1, "H%d"),
    "I": (1, "V%d"),
    "D": (0, ""),
    "Q": (4, "Q%d %d %d %d"),
    "C": (6, "C%d %d %d %d %d %d"),
    "V": (4, "C%d %d %d %d %d %d"),
    "Y": (4, "C%d %d %d %d %d %d"),
}
_TEMPLATES = {ord(command): text for command, (_, text) in _SEGMENTS.items()}
_TEMPLATES |= {ord(command.lower()): f"{text}Z" for command, (_, text) in _SEGMENTS.items()}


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
                face, font = self._faces.setdefault(typeface.font_id, {}), typeface.font.m_internal
                row = row[row >= 0]
                advances = np.maximum(glyphs.advance[row] * UNITS_PER_EM, 0).round().tolist()
                characters = map(chr, glyphs.code[row].tolist())
                for character, glyph_id, advance in zip(
                    characters, glyphs.glyph_id[row].tolist(), advances, strict=True
                ):
                    if character not in face and (outline := _trace(font, glyph_id)):
                        face[character] = Glyph(character, outline, advance)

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
    is_outnumbered = 2 * np.bincount(slot[differing], minlength=len(chosen)) > np.bincount(
        slot, minlength=len(chosen)
    )
    differing = differing[is_outnumbered[slot[differing]]]
    chosen[slot[differing]] = differing
    return chosen.reshape(-1, _SLOTS)[1:, 1:]


def _trace(font: Any, glyph_id: int) -> str | None:
    path = mupdf.ll_fz_outline_glyph(font, glyph_id, _TO_UNITS_IN_C)
    if not path:
        return None
    commands, coordinates = path_data(path)
    mupdf.ll_fz_drop_path(path)
    return _svg(commands, coordinates) if len(commands) >= 3 else None


@lru_cache(maxsize=8192)
def _svg(commands: bytes, coordinates: bytes) -> str:
    """Most documents use the same few faces, so most outlines have been spelled before."""
    values = np.frombuffer(coordinates, np.float32).round().astype(np.int32).tolist()
    letters = commands.decode().upper()
    if "V" in letters or "Y" in letters:
        values = _with_all_control_points(letters, values)
    return commands.decode().translate(_TEMPLATES) % tuple(values)


def _with_all_control_points(commands: str, values: list[int]) -> list[int]:
    """MuPDF leaves out a curve's control point where it lies on the start (V) or the end (Y)."""
    whole: list[int] = []
    end = x = y = 0
    for command in commands:
        start, end = end, end + _SEGMENTS[command][0]
        own = values[start:end]
        whole += [x, y, *own] if command == "V" else own + own[2:] if command == "Y" else own
        if command == "H":
            x = own[0]
        elif command == "I":
            y = own[0]
        elif own:
            x, y = own[-2:]
    return whole


def _is_scrambled(face: dict[str, Glyph]) -> bool:
    """Whether the glyphs stand under the wrong letters: no design makes i or l much wider than m or w."""
    narrow = [face[letter].advance for letter in "il" if letter in face]
    wide = [face[letter].advance for letter in "mw" if letter in face]
    return bool(narrow and wide) and max(narrow) > 1.2 * min(wide)
