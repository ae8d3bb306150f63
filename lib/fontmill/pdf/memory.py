"""The MuPDF structures that are read in place, because a wrapper for each glyph or segment is too slow.

Nothing else in fontmill knows their layout. It is that of the pinned PyMuPDF on a 64-bit machine, and
tests/lib/pdf/test_memory.py compares every field with what MuPDF's own accessors return.
"""

import ctypes
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

_MEMORY = memoryview((ctypes.c_ubyte * (1 << 57)).from_address(0)).cast("B")
"""The address space as one buffer: a slice of it costs a tenth of a ctypes call."""

GLYPH = np.dtype([("x", "f4"), ("y", "f4"), ("advance", "f4"), ("id", "i4"), ("code", "i4"), ("cid", "i4")])
"""fz_text_item. `id` is −1 for the later letters of a ligature; `code` is Unicode."""
SPAN = np.dtype([("font", "u8"), ("matrix", "f4", 4), ("origin", "f4", 2), ("flags", "u4"), ("count", "i4")])
"""The start of fz_text_span: glyphs that share a font and a size."""
MATRIX = np.dtype(("f4", 6))

_FIRST_SPAN = struct.Struct("8xP").unpack_from
_SPAN_LINKS = struct.Struct("36xi8xPP").unpack_from
_SPAN_COUNT = SPAN.itemsize - 4
_PATH = struct.Struct("4xi4xPi4xP").unpack_from


class SpanLog:
    """The spans of text objects, noted by address and copied out together.

    The display lists that own them must outlive the log.
    """

    def __init__(self) -> None:
        self.addresses: list[int] = []
        self.marked: list[int] = []
        self._heads: list[memoryview] = []
        self._glyphs: list[memoryview] = []
        self._matrices: list[bytes] = []

    def note(self, text: Any, matrix: Any) -> None:
        start = int(matrix.this)
        placement = _MEMORY[start : start + 24].tobytes()
        (span,) = _FIRST_SPAN(_MEMORY, int(text.this))
        while span:
            count, glyphs, following = _SPAN_LINKS(_MEMORY, span)
            self.addresses.append(span)
            self._heads.append(_MEMORY[span : span + 40])
            self._glyphs.append(_MEMORY[glyphs : glyphs + 24 * count])
            self._matrices.append(placement)
            span = following

    def mark_if_last(self, text: Any) -> bool:
        """If this is the text that was noted last, add the indices of its spans to `marked`."""
        spans = list(spans_of(text))
        is_last = self.addresses[-len(spans) :] == spans
        if is_last:
            self.marked += range(len(self.addresses) - len(spans), len(self.addresses))
        return is_last

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The spans, the matrix that places each on its page, and all their glyphs in order."""
        return (
            np.frombuffer(b"".join(self._heads), SPAN),
            np.frombuffer(b"".join(self._matrices), MATRIX),
            np.frombuffer(b"".join(self._glyphs), GLYPH),
        )


def spans_of(text: Any) -> Iterator[int]:
    """The addresses of the spans of an fz_text."""
    (span,) = _FIRST_SPAN(_MEMORY, int(text.this))
    while span:
        yield span
        span = _SPAN_LINKS(_MEMORY, span)[2]


@contextmanager
def emptied(spans: list[int]) -> Iterator[None]:
    """Within the block these spans draw nothing."""
    fields = [_MEMORY[span + _SPAN_COUNT : span + SPAN.itemsize].cast("i") for span in spans]
    counts = [field[0] for field in fields]
    for field in fields:
        field[0] = 0
    try:
        yield
    finally:
        for field, count in zip(fields, counts, strict=True):
            field[0] = count


def path_data(path: Any) -> tuple[bytes, bytes]:
    """The command letters of an unpacked fz_path, and its coordinates as float32."""
    command_count, commands, coordinate_count, coordinates = _PATH(_MEMORY, int(path))
    return (
        _MEMORY[commands : commands + command_count].tobytes(),
        _MEMORY[coordinates : coordinates + 4 * coordinate_count].tobytes(),
    )


def font_name(font: int) -> bytes:
    """The first 31 bytes of the name of the fz_font at this address: MuPDF keeps no more."""
    return ctypes.string_at(font + 4)
