from collections import defaultdict

import pytest

from fontmill.fonts.files import read_faces
from fontmill.fonts.fontview import measure
from fontmill.fonts.glyph import Glyph
from tests.lib.fonts.built import bars, open_faces


def test_known_proportions():
    heights = defaultdict(lambda: 1000, dict.fromkeys("bdfhkl", 1500) | dict.fromkeys("gpqy", 1250))
    [glyphs] = read_faces(bars("Bars", heights)).values()
    wanted = {"x_height": 8, "ascender_length": 4, "descender_length": 2, "grayscale": 1}
    wanted |= {"char_width": 3.2, "char_width_sd": 0, "char_spacing": 1.6}
    assert {name: measure(glyphs)[name] for name in wanted} == pytest.approx(wanted, abs=0.03)


def test_the_strokes_of_an_o():
    sides_twice_as_thick = "M0 0L500 0L500 500L0 500Z M100 50L100 450L400 450L400 50Z"
    found = measure([Glyph("o", sides_twice_as_thick, 500)])
    assert (found["weight"], found["stroke_contrast"]) == pytest.approx((0.21, 0.5), abs=0.04)


def test_bold_is_heavier_and_darker():
    regular, bold = (measure(open_faces()[name]) for name in ("Ubuntu", "Ubuntu-Bold"))
    assert bold["weight"] > 1.3 * regular["weight"]
    assert bold["grayscale"] > 1.2 * regular["grayscale"]


def test_what_lacks_its_letters_is_null():
    found = measure([glyph for glyph in open_faces()["Ubuntu"] if glyph.character in "xbdfhklABC"])
    assert {name for name, value in found.items() if value is not None} == {"x_height", "ascender_length"}
