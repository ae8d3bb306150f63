"""How each page's body text is set: its colour, leading and line length."""

from typing import NamedTuple

import numpy as np

from fontmill.pdf.characters import LOWER
from fontmill.pdf.colours import hex_colour
from fontmill.pdf.layout import Layout

_LEADING_RANGE = (0.8, 3.0)
"""In ems: from set solid to double spacing in a tall face."""


class BodySetting(NamedTuple):
    color: str | None
    leading_pt: float | None
    characters_per_line: int | None


class Paragraphs:
    """The lines of body text in a page batch.

    Leading and line length are measured on lines that wrap, which are known by the lower-case word that begins
    the next one. That leaves out each paragraph's short last line, and the space between paragraphs.
    """

    def __init__(self, layout: Layout) -> None:
        lines, blocks = layout.lines, layout.blocks
        block = np.arange(len(blocks.first)).repeat(blocks.last - blocks.first + 1)
        style = blocks.style[block]
        leading = np.diff(lines.baseline)
        is_wrapped = (style[1:] == style[:-1]) & (lines.page[1:] == lines.page[:-1])
        is_wrapped &= (lines.first_kind[1:] == LOWER) & ~lines.is_item[1:] & (lines.left[1:] < lines.right[:-1])
        is_wrapped &= (leading > _LEADING_RANGE[0] * lines.size[1:]) & (leading < _LEADING_RANGE[1] * lines.size[1:])

        prose = np.flatnonzero(blocks.is_sentence[block])
        self._blocks, self._style = blocks, style[prose]
        self._page_starts = lines.page[prose].searchsorted(np.arange(len(layout.pages) + 1)).tolist()
        self._colour, self._length = lines.colour[prose], (lines.text_end - lines.text_start)[prose]
        self._leading = np.pad(leading * is_wrapped, (0, 1))[prose]

    def setting(self, body: int) -> BodySetting:
        """Of the prose that shares this block's page and style."""
        page = self._blocks.page.item(body)
        start, end = self._page_starts[page : page + 2]
        rows = start + np.flatnonzero(self._style[start:end] == self._blocks.style.item(body))
        by_colour: dict[int, int] = {}
        for colour, length in zip(self._colour[rows].tolist(), self._length[rows].tolist(), strict=True):
            by_colour[colour] = by_colour.get(colour, 0) + length
        main_colour = hex_colour(max(by_colour, key=by_colour.__getitem__))
        wrapped = rows[self._leading[rows] > 0]
        if not len(wrapped):
            return BodySetting(main_colour, None, None)
        middle = (len(wrapped) - 1) // 2
        leading, lengths = sorted(self._leading[wrapped].tolist()), sorted(self._length[wrapped].tolist())
        return BodySetting(main_colour, round(leading[middle], 2), lengths[middle])
