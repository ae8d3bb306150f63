"""The outlines of the letters and digits that a document draws with its embedded fonts."""

from array import array

import numpy as np
from pymupdf import mupdf

from fontmill.fonts.glyph import CHARACTERS, UNITS_PER_EM, Faces, Glyph
from fontmill.pdf.glyphs import Glyphs, Spans
from fontmill.pdf.memory import path_data
from fontmill.pdf.typefaces import Typeface

_IS_WANTED = np.zeros(128, bool)
_IS_WANTED[list(CHARACTERS.encode())] = True
_TO_UNITS = mupdf.fz_scale(UNITS_PER_EM, UNITS_PER_EM).internal()
_SEGMENTS = {
    "M": "M%d %d",
    "L": "L%d %d",
    "H": "H%d",
    "I": "V%d",
    "D": "",
    "Q": "Q%d %d %d %d",
    "C": "C%d %d %d %d %d %d",
}
_TEMPLATES = str.maketrans(_SEGMENTS | {command.lower(): f"{text}Z" for command, text in _SEGMENTS.items()})
_SPELLED_OUT = "".join(_SEGMENTS).encode() + "".join(_SEGMENTS).lower().encode()


class Outlines:
    """One glyph for each face and character of a document."""

    def __init__(self) -> None:
        self._faces: dict[str, dict[str, Glyph]] = {}

    def collect(self, used: list[Typeface], spans: Spans, glyphs: Glyphs) -> None:
        """Where a character has several glyphs, such as a small capital, take the one drawn most."""
        code = np.minimum(glyphs.code.view(np.uint32), 127)
        keys = (spans.typeface.astype(np.int64) << 23)[glyphs.span] | code << 16 | glyphs.glyph_id & 0xFFFF
        is_whole = glyphs.glyph_id > 0
        # Neither the first letter of a ligature nor a letter that is drawn in several parts.
        is_whole[:-1] &= (glyphs.glyph_id[1:] | glyphs.code[1:]) >= 0
        keys, counts = np.unique(keys[is_whole & _IS_WANTED.take(code)], return_counts=True)
        traceable = [face.is_embedded and face.is_text and not face.is_type3 for face in used]
        for key in keys[np.argsort(-counts, kind="stable")].tolist():
            if key < 0 or not traceable[key >> 23] or (font_id := used[key >> 23].font_id) is None:
                continue
            face, character = self._faces.setdefault(font_id, {}), chr(key >> 16 & 127)
            if character not in face and (glyph := _trace(used[key >> 23].font, key & 0xFFFF, character)):
                face[character] = glyph

    def faces(self) -> Faces:
        return {
            font_id: sorted(face.values())
            for font_id, face in sorted(self._faces.items())
            if face and not _is_scrambled(face)
        }


def _trace(font: mupdf.FzFont, glyph_id: int, character: str) -> Glyph | None:
    path = mupdf.ll_fz_outline_glyph(font.m_internal, glyph_id, _TO_UNITS)
    if not path:
        return None
    commands, coordinates = path_data(path)
    mupdf.ll_fz_drop_path(path)
    values = list(map(round, array("f", coordinates)))
    if commands.translate(None, _SPELLED_OUT):
        commands, values = _spell_out(commands, values)
    if len(values) < 4:
        return None
    advance = mupdf.ll_fz_advance_glyph(font.m_internal, glyph_id, 0) * UNITS_PER_EM
    return Glyph(
        character, commands.decode().translate(_TEMPLATES) % tuple(values), float(max(round(advance), 0))
    )


def _spell_out(commands: bytes, values: list[int]) -> tuple[bytes, list[int]]:
    """Put back the control points that MuPDF leaves out of a curve when they lie on one of its ends."""
    spelled: list[int] = []
    start, point = 0, [0, 0]
    for command in commands.decode().upper():
        end = start + (4 if command in "VY" else _SEGMENTS[command].count("%"))
        own = values[start:end]
        spelled += point + own if command == "V" else own + own[2:] if command == "Y" else own
        point = (
            [own[0], point[1]]
            if command == "H"
            else [point[0], own[0]]
            if command == "I"
            else own[-2:] or point
        )
        start = end
    return commands.translate(bytes.maketrans(b"VYvy", b"CCcc")), spelled


def _is_scrambled(face: dict[str, Glyph]) -> bool:
    """Whether the glyphs stand under the wrong letters: no design makes i or l much wider than m or w."""
    narrow = [face[letter].advance for letter in "il" if letter in face]
    wide = [face[letter].advance for letter in "mw" if letter in face]
    return bool(narrow and wide) and max(narrow) > 1.2 * min(wide)
