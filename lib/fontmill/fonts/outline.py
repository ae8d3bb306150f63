"""Outlines as SVG path data, from fontTools' glyphs or from MuPDF's."""

from typing import Any

from fontTools.pens.svgPathPen import SVGPathPen
from pymupdf import mupdf

from fontmill.fonts.glyph import UNITS_PER_EM


def path_pen(glyph_set: Any = None, units_per_em: float = UNITS_PER_EM) -> SVGPathPen:
    scale = UNITS_PER_EM / units_per_em
    return SVGPathPen(glyph_set, ntos=lambda value: f"{round(value * scale, 2) + 0.0:g}")


class _Walker(mupdf.FzPathWalker2):
    def __init__(self) -> None:
        super().__init__()
        self.pen = path_pen()
        self.use_virtual_moveto()
        self.use_virtual_lineto()
        self.use_virtual_curveto()
        self.use_virtual_closepath()

    def moveto(self, _: object, x: float, y: float) -> None:
        self.pen.moveTo((x, y))

    def lineto(self, _: object, x: float, y: float) -> None:
        self.pen.lineTo((x, y))

    def curveto(self, _: object, x1: float, y1: float, x2: float, y2: float, x: float, y: float) -> None:
        self.pen.curveTo((x1, y1), (x2, y2), (x, y))

    def closepath(self, _: object) -> None:
        self.pen.closePath()


def trace(font: mupdf.FzFont, glyph_id: int) -> str:
    """The true outline of a glyph: never that of a substitute."""
    path = mupdf.fz_outline_glyph(font, glyph_id, mupdf.fz_scale(UNITS_PER_EM, UNITS_PER_EM))
    if not path.m_internal:
        return ""
    walker = _Walker()
    mupdf.fz_walk_path(path, walker, walker.m_internal)
    return walker.pen.getCommands()
