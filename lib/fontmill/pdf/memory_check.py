"""Checks that the installed MuPDF has the memory layout that `memory` and `freetype` assume.

Each field is compared with what MuPDF's own accessors say, and a pointer is followed only after it has matched.
So a different layout gives an error, and neither a crash nor wrong data.
"""

import ctypes
import platform
from functools import cache

import numpy as np
import pymupdf
from pymupdf import mupdf

from fontmill.pdf import freetype, memory
from fontmill.pdf.errors import IncompatiblePyMuPDF

_FONT = "Times-Roman"
_TEXT_MATRIX = (2.0, 3.0, 5.0, 7.0, 11.0, 13.0)
_COLOUR, _ALPHA = (0.25, 0.5, 0.75), 0.125


@cache
def check_memory_layout() -> None:
    """Raise IncompatiblePyMuPDF unless every structure that is read in place is as expected."""
    text = mupdf.FzText()
    for font, string in ((_FONT, "pier"), ("Helvetica", "tides")):
        mupdf.fz_show_string(text, mupdf.FzFont(font), mupdf.FzMatrix(*_TEXT_MATRIX), string, 0, 0, 0, 0)
    checks = {
        "fz_text_span": _span_pointers_match,
        "fz_text_item": _glyphs_match,
        "fz_font": _font_name_matches,
        "fz_device": _device_matches,
        "FT_GlyphSlot": _freetype_matches,
    }
    for structure, matches in checks.items():
        if not matches(text):
            raise IncompatiblePyMuPDF(
                f"PyMuPDF {pymupdf.__version__} (MuPDF {pymupdf.mupdf_version}) on {platform.machine()} lays out "
                f"{structure} differently from the build that fontmill reads, so no PDF was parsed. Install the "
                "official wheel of the version that fontmill requires, on a 64-bit machine: "
                "pip install --force-reinstall 'pymupdf>=2.3,<2.4'"
            )


def _span_pointers_match(text: mupdf.FzText) -> bool:
    span = text.m_internal.head
    address = int(span.this)
    expected = {
        (text.m_internal_value(), memory.TEXT_HEAD): address,
        (address, memory.SPAN_FONT): int(span.font.this),
        (address, memory.SPAN_ITEMS): int(span.items.this),
        (address, memory.SPAN_NEXT): int(span.next.this),
    }
    length = ctypes.c_int.from_address(address + 4 * memory.SPAN_LENGTH).value
    return length == span.len and all(_pointer(*field) == value for field, value in expected.items())


def _glyphs_match(text: mupdf.FzText) -> bool:
    span = text.m_internal.head
    spans, glyphs = memory.read_spans(np.array([int(span.this)]))
    items = [mupdf.FzTextSpan(span).items(index) for index in range(span.len)]
    expected = [(item.x, item.y, item.adv, item.gid, item.ucs) for item in items]
    return tuple(spans.matrix[:, 0]) == _TEXT_MATRIX[:4] and list(zip(*glyphs, strict=True)) == expected


def _font_name_matches(text: mupdf.FzText) -> bool:
    return memory.font_name(int(text.m_internal.head.font.this)) == _FONT.encode()


def _device_matches(text: mupdf.FzText) -> bool:
    """Each callback has its expected slot, and `fill_text` gets its arguments in the expected order."""
    for name, (slot, _) in memory.DEVICE_CALLBACKS.items():
        device = mupdf.FzDevice2()
        was_empty = not _pointer(int(device.m_internal.this), slot)
        getattr(device, f"use_virtual_{name}")()
        if not was_empty or not _pointer(int(device.m_internal.this), slot):
            return False

    rgb = mupdf.fz_device_rgb()
    expected = (text.m_internal_value(), _TEXT_MATRIX, rgb.m_internal_value(), _ALPHA)
    colours = []

    def fill_text(_: int, __: int, drawn: int, matrix: memory.Matrix, space: int, colour: int, alpha: float) -> None:
        if (drawn, tuple(matrix.values), space, alpha) == expected:
            colours.append(tuple((ctypes.c_float * 3).from_address(colour)))

    device = memory.raw_device(fill_text=fill_text)
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(*_TEXT_MATRIX), rgb, _COLOUR, _ALPHA, mupdf.FzColorParams())
    return colours == [_COLOUR]


def _freetype_matches(text: mupdf.FzText) -> bool:
    """FreeType keeps its public structures stable, so this guards against another platform's size of `long`."""
    font = mupdf.FzFont(_FONT)
    units_per_em = ctypes.c_ushort.from_address(int(font.m_internal.ft_face) + 136).value
    return units_per_em == 1000 and freetype.trace_all(font, [text.m_internal.head.items.gid])[0].count("Z") == 2


def _pointer(structure: int, index: int) -> int:
    return ctypes.c_void_p.from_address(structure + 8 * index).value or 0
