"""A few numbers for each of many outlines, which tell designs apart and survive a PDF writer's conversions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SIGNATURE = pa.schema([(name, pa.int16()) for name in ("left", "bottom", "right", "top", "curve_count")])
"""The number of curves sets a clone apart from its original, whose bounds it has."""
_FARTHEST = 4000
"""Units from the origin at which bounds are clipped, so that each fits in 13 bits."""


def with_signatures(glyphs: pa.Table) -> pa.Table:
    """Adds the SIGNATURE of each `outline`. It is slow to find and needed by every rebuild, so it is stored."""
    outlines = glyphs["outline"]
    curves = pc.add(pc.count_substring(outlines, "Q"), pc.count_substring(outlines, "C")).to_numpy()
    for field, values in zip(SIGNATURE, [*_bounds(outlines).T, np.minimum(curves, _FARTHEST)], strict=True):
        glyphs = glyphs.append_column(field, pa.array(values, field.type))
    return glyphs


def signatures_of(glyphs: pa.Table) -> np.ndarray:
    """A row for each glyph, from its SIGNATURE columns."""
    return np.column_stack([glyphs[name].to_numpy() for name in SIGNATURE.names])


def _bounds(outlines: pa.ChunkedArray) -> np.ndarray:
    """Rows of left, bottom, right and top, over all of an outline's points, in whole units."""
    if not len(outlines):
        return np.zeros((0, 4), np.int16)
    # A horizontal or a vertical line gives one coordinate.
    paired = pc.replace_substring_regex(outlines, r"H([^A-Z]*)", r" \1 nan ")
    paired = pc.replace_substring_regex(paired, r"V([^A-Z]*)", r" nan \1 ")
    points = pc.binary_join_element_wise("nan nan", pc.replace_substring_regex(paired, r"[A-Z,]", " "), " ")
    numbers = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(points))
    values = pc.list_flatten(numbers).cast(pa.float32()).to_numpy().reshape(-1, 2)
    lengths = pc.list_value_length(numbers).to_numpy() // 2
    starts = lengths.cumsum() - lengths
    corners = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)])
    return np.nan_to_num(corners).round().clip(-_FARTHEST, _FARTHEST).astype(np.int16)
