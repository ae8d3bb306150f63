"""Every glyph that a stretch of pages draws, as arrays."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from pymupdf import mupdf

from fontmill.pdf.memory import SpanLog
from fontmill.pdf.typefaces import Typeface, Typefaces

FAINTEST_ALPHA = 0.1
_STEEPEST_BASELINE = 0.05
_SMALLEST_SIZE_PT = 1.0


class Page(NamedTuple):
    number: int
    """From 0."""
    drawing: mupdf.FzDisplayList
    width: float
    height: float
    first_span: int


class Glyphs(NamedTuple):
    """Arrays with one entry a glyph, in the order of drawing. Positions are in points from the top left."""

    code: np.ndarray
    glyph_id: np.ndarray
    span: np.ndarray
    left: np.ndarray
    right: np.ndarray
    baseline: np.ndarray
    size: np.ndarray


class Spans(NamedTuple):
    """Arrays with one entry for each group of glyphs that share a font and a size."""

    address: np.ndarray
    page: np.ndarray
    """Index into the stretch's pages."""
    typeface: np.ndarray
    """Index into the stretch's typefaces, or −1."""
    is_upright: np.ndarray
    is_thickened: np.ndarray
    """Filled and then stroked, which is how a word processor fakes bold."""


class _TextDevice(mupdf.FzDevice2):
    def __init__(self) -> None:
        super().__init__()
        self.log = SpanLog()
        self.use_virtual_fill_text()
        self.use_virtual_stroke_text()
        self.use_virtual_clip_text()

    def fill_text(self, _: Any, text: Any, matrix: Any, __: Any, ___: Any, alpha: float, ____: Any) -> None:
        if alpha >= FAINTEST_ALPHA:
            self.log.note(text, matrix)

    def stroke_text(self, _: Any, text: Any, __: Any, matrix: Any, *paint: Any) -> None:
        if paint[2] >= FAINTEST_ALPHA and not self.log.mark_if_last(text):
            self.log.note(text, matrix)

    def clip_text(self, _: Any, text: Any, matrix: Any, __: Any) -> None:
        self.log.note(text, matrix)  # text painted with a gradient or a pattern arrives as a clip


@dataclass
class Stretch:
    """Consecutive pages, which are read together so that each array operation covers many."""

    pages: list[Page] = field(default_factory=list)
    _device: _TextDevice = field(default_factory=_TextDevice)

    def add(self, page: mupdf.FzPage, number: int) -> None:
        """Interpret the page once. Whatever needs it again replays the display list."""
        drawing, box = mupdf.fz_new_display_list_from_page(page), mupdf.fz_bound_page(page)
        first_span = len(self._device.log.addresses)
        mupdf.fz_run_display_list(drawing, self._device, mupdf.FzMatrix(), box, mupdf.FzCookie())
        self.pages.append(Page(number, drawing, box.x1, box.y1, first_span))

    def read(self, typefaces: Typefaces) -> tuple[list[Typeface], Spans, Glyphs]:
        log = self._device.log
        heads, placement, items = log.arrays()
        starts = [page.first_span for page in self.pages]
        page = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(heads)))
        used, typeface = self._identify(heads["font"], page, typefaces)

        a, b, c, d, e, f = placement.T
        text_a, text_b, text_c, text_d = heads["matrix"].T
        width, slope = text_a * a + text_b * c, text_a * b + text_b * d
        height = -(text_c * b + text_d * d)  # a glyph's y runs up, and the page's down
        scale = _type3_scale(used, typeface, heads["count"], items)
        is_upright = (np.abs(slope) < _STEEPEST_BASELINE * width) & (height * scale >= _SMALLEST_SIZE_PT)
        is_upright &= heads["flags"] & 1 == 0  # set for vertical writing
        is_thickened = np.zeros(len(heads), bool)
        is_thickened[log.marked] = True

        def each(values: np.ndarray) -> np.ndarray:
            return values.repeat(heads["count"])

        x, y = np.ascontiguousarray(items["x"]), np.ascontiguousarray(items["y"])
        left, baseline = x * each(a) + each(e), y * each(d) + each(f)
        if b.any() or c.any():
            left += y * each(c)
            baseline += x * each(b)
        right = left + items["advance"] * each(width)
        span = each(np.arange(len(heads), dtype=np.int32))
        code, glyph_id = np.ascontiguousarray(items["code"]), np.ascontiguousarray(items["id"])
        glyphs = Glyphs(code, glyph_id, span, left, right, baseline, each(height * scale))
        return used, Spans(np.array(log.addresses), page, typeface, is_upright, is_thickened), glyphs

    def _identify(
        self, font: np.ndarray, page: np.ndarray, typefaces: Typefaces
    ) -> tuple[list[Typeface], np.ndarray]:
        """The fonts in order of first use, and each span's index among them."""
        addresses, first, inverse = np.unique(font, return_index=True, return_inverse=True)
        by_page: dict[int, set[int]] = {}
        for address, index in zip(addresses.tolist(), page[first].tolist(), strict=True):
            by_page.setdefault(index, set()).add(address)
        found: dict[int, Typeface] = {}
        for index in sorted(by_page):
            found |= typefaces.find(self.pages[index].number, by_page[index])
        in_order = [address for address in addresses[first.argsort()].tolist() if address in found]
        place = {address: index for index, address in enumerate(in_order)}
        indices = np.array([place.get(address, -1) for address in addresses.tolist()], np.intp)
        return [found[address] for address in in_order], indices[inverse]


def _type3_scale(
    used: list[Typeface], typeface: np.ndarray, count: np.ndarray, items: np.ndarray
) -> np.ndarray:
    """A Type 3 font may draw its glyphs at any scale. Letters are about half an em wide, which gives it."""
    scale = np.ones(len(typeface), np.float32)
    for index, face in enumerate(used):
        if face.is_type3:
            advances = items["advance"][(typeface == index).repeat(count)]
            typical = float(np.median(advances)) if len(advances) else 0.5
            if typical > 0 and not 0.2 < typical < 1.2:
                scale[typeface == index] = 2 * typical
    return scale
