"""A face's weight and slope, from the thickness and the slant of its vertical stems."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from fontmill.fonts.glyph import Glyph

# Letters whose leftmost stroke is a stem or a bowl, the plainest first, with the share of their height at which
# to cut them. Capitals and bowls are drawn thicker than lower-case stems, by about the last factor.
_PROBES = (
    *((letter, 0.4, 1.0) for letter in "lhinrm"),
    *((letter, 0.3, 1.07) for letter in "HITFP"),
    *((letter, 0.5, 1.07) for letter in "LDUodc"),
    *((letter, 0.3, 1.07) for letter in "ERB"),
    *((letter, 0.5, 1.13) for letter in "OCG0"),
)
_ROUND = "odcOCG0"
_PROBES_USED = 3
LEAST_PROBES = 2
"""One letter alone may mislead: the first stroke of a small capital N is a hairline."""
_LEAST_SLANT = 0.07
_STEMS = (25, 42, 59, 82, 104, 120, 138, 160, 182)
_WEIGHTS = (100, 200, 300, 400, 500, 600, 700, 800, 900)
"""The median stem of each weight among text families."""
_THICKEST_REGULAR = 650
_CURVE_STEPS = [(1 - t, t) for t in (0.25, 0.5, 0.75, 1.0)]
_COMMAND = re.compile(r"([MLHVQC])([^A-Z]*)")

_Point = complex


class Stems(NamedTuple):
    width: float
    """In thousandths of an em."""
    is_slanted: bool | None
    """None if no letter with a straight stem was there to tell."""
    letter_count: int

    @property
    def weight(self) -> float:
        """What a typical text family calls such stems."""
        return float(np.interp(self.width, _STEMS, _WEIGHTS))


def measure_stems(glyphs: Iterable[Glyph]) -> Stems | None:
    """None if the face shows no letter that has a stem."""
    outlines = {glyph.character: glyph.outline for glyph in glyphs}
    widths, slants = list[float](), list[float]()
    for letter, height, factor in _PROBES:
        if letter in outlines and (stroke := _first_stroke(outlines[letter], height)):
            widths.append(stroke[0] / factor)
            slants += [stroke[1]] * (letter not in _ROUND)
            if len(widths) == _PROBES_USED:
                break
    return Stems(median(widths), median(slants) > _LEAST_SLANT if slants else None, len(widths)) if widths else None


def likeliest_weight(measured: float) -> int:
    """To the nearest hundred, leaning towards regular and bold, which are used far more than their neighbours."""
    if 330 <= measured <= 470 or 650 <= measured <= 780:
        return 400 if measured < 500 else 700
    return int(round(measured, -2))


def evident_weight(glyphs: Iterable[Glyph]) -> int | None:
    """To the nearest hundred, if the stems are too thick for any regular.

    Thin stems prove nothing: the regulars of scripts, typewriter faces and engraved capitals have them.
    """
    stems = measure_stems(glyphs)
    if not stems or stems.letter_count < LEAST_PROBES or stems.weight <= _THICKEST_REGULAR:
        return None
    return likeliest_weight(stems.weight)


@lru_cache(maxsize=4096)
def ink_extent(outline: str) -> tuple[float, float, float]:
    """Left, right and top."""
    points = [point for contour in _polygons(outline) for point in contour] or [0j]
    return min(p.real for p in points), max(p.real for p in points), max(p.imag for p in points)


@lru_cache(maxsize=4096)
def _first_stroke(outline: str, height: float) -> tuple[float, float] | None:
    """The length and the slant of the first run of ink along a horizontal line, by the non-zero rule."""
    edges = [edge for contour in _polygons(outline) for edge in pairwise([*contour, contour[0]])]
    y = height * max((start.imag for start, _ in edges), default=0) + 0.123  # never through a corner
    crossings = []
    for start, end in edges:
        if (start.imag < y) != (end.imag < y):
            slant = (end.real - start.real) / (end.imag - start.imag)
            crossings.append((start.real + slant * (y - start.imag), 1 if end.imag > start.imag else -1, slant))
    crossings.sort()
    winding = 0
    for x, direction, slant in crossings:
        winding += direction
        if not winding:
            return x - crossings[0][0], (slant + crossings[0][2]) / 2
    return None


def _polygons(outline: str) -> list[list[_Point]]:
    contours: list[list[_Point]] = []
    for command, text in _COMMAND.findall(outline):
        values = list(map(float, text.split()))
        points = list(map(complex, values[::2], values[1::2], strict=False))  # H and V have one value, and no point
        if command == "M" or not contours:
            contours.append(points)
        elif command == "L":
            contours[-1] += points
        elif command == "H":
            contours[-1].append(complex(values[0], contours[-1][-1].imag))
        elif command == "V":
            contours[-1].append(complex(contours[-1][-1].real, values[0]))
        else:
            contours[-1] += _along_curve([contours[-1][-1], *points])
    return [contour for contour in contours if contour]


def _along_curve(controls: list[_Point]) -> list[_Point]:
    """Evenly spaced points of a quadratic or cubic Bézier curve, without its start."""
    if len(controls) == 3:
        a, b, c = controls
        return [s * s * a + 2 * s * t * b + t * t * c for s, t in _CURVE_STEPS]
    a, b, c, d = controls
    return [s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d for s, t in _CURVE_STEPS]
