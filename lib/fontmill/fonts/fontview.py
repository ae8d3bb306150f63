"""FontView's nine characteristics, from outlines (Cai et al., Personalized Font Recommendations, table 2).

Where the paper's prose and its published figures disagree, this follows the figures.
"""

from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from scipy import ndimage

from fontmill.fonts.bounds import bounds
from fontmill.fonts.glyph import UNITS_PER_EM, Glyph
from fontmill.fonts.raster import ink, place
from fontmill_schemas.features import CHARACTERISTICS

_PX_PER_UNIT = 16 / UNITS_PER_EM
_ASCENDERS, _DESCENDERS = "bdfhkl", "gpqy"
_O_PX = 200
_CELL_PX = 32

type _Box = np.ndarray
"""Left, bottom, right, top."""


def measure(glyphs: Sequence[Glyph]) -> dict[str, float | None]:
    """Each characteristic at 16 px, or None where the face lacks a letter that it is measured on."""
    lower = {glyph.character: glyph for glyph in glyphs if glyph.character in ascii_lowercase}
    boxes = {letter: box for letter, glyph in lower.items() if (box := _box(glyph.outline)) is not None}
    heights = {letter: (box[3] - box[1]) * _PX_PER_UNIT for letter, box in boxes.items()}
    found = {}
    if "x" in boxes:
        found["x_height"] = heights["x"]
        for name, letters in (("ascender_length", _ASCENDERS), ("descender_length", _DESCENDERS)):
            if set(letters) <= boxes.keys():
                found[name] = np.mean([heights[letter] for letter in letters]) - heights["x"]
    if "o" in boxes:
        found |= _strokes(lower["o"].outline, boxes["o"])
    if len(boxes) == len(ascii_lowercase):
        found |= _alphabet([lower[c] for c in ascii_lowercase], np.array([boxes[c] for c in ascii_lowercase]))
    return {name: float(found[name]) if name in found else None for name in CHARACTERISTICS}


def _box(outline: str) -> _Box | None:
    box = np.array(bounds(outline))
    return box if (box[2:] > box[:2]).all() else None


def _alphabet(glyphs: list[Glyph], boxes: np.ndarray) -> dict[str, float]:
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    advances = np.array([glyph.advance for glyph in glyphs])
    gaps = advances[:-1] - boxes[:-1, 2] + boxes[1:, 0]  # the alphabet in order, without kerning
    scale = _CELL_PX / max(widths.max(), heights.max())
    paths = "".join(
        place(glyph.outline, scale, cell * _CELL_PX - box[0] * scale, box[3] * scale)
        for cell, (glyph, box) in enumerate(zip(glyphs, boxes, strict=True))
    )
    inked_area = ink(paths, len(glyphs) * _CELL_PX, _CELL_PX).sum() / 255 / scale**2
    return {
        "char_width": widths.mean() * _PX_PER_UNIT,
        "char_width_sd": widths.std() * _PX_PER_UNIT,
        "char_spacing": gaps.mean() * _PX_PER_UNIT,
        "grayscale": min(1.0, inked_area / (widths @ heights)),
    }


def _strokes(outline: str, box: _Box) -> dict[str, float]:
    """A stroke's thickness, in each direction from the centre of the o, is the widest circle that fits there."""
    scale = _O_PX / (box[2:] - box[:2]).max()
    width, height = (box[2:] - box[:2]) * scale
    image = ink(place(outline, scale, 1 - box[0] * scale, 1 + box[3] * scale), int(width) + 3, int(height) + 3)
    depth = ndimage.distance_transform_edt(image > 127)
    angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)[:, None]
    radii = np.arange(0, 0.75 * _O_PX, 0.5)
    rays = [(height + 1) / 2 + radii * np.sin(angles), (width + 1) / 2 + radii * np.cos(angles)]
    thickness = 2 * ndimage.map_coordinates(depth, rays, order=1).max(axis=1)
    thickness = thickness[thickness > 0]  # a script's o is often open
    if not len(thickness):
        return {}
    return {"weight": min(1.0, thickness.max() / width), "stroke_contrast": 1 - thickness.min() / thickness.max()}
