"""A sub-header is the block right under a header that is a heading too, of the same rank or a lower one."""

import re

import numpy as np

from fontmill.pdf.cues import Cues
from fontmill.pdf.layout import Layout

_BYLINE = re.compile(
    r"""@\w | \b(?:19|20)\d\d\b.{0,8}$ | ^(?i:by|par|von|por|version|v\d|authors?|prepared)\b | [*∗†‡]
      | ^(?:(?:[A-Z][^\W\d]+|[A-Z]\.|v[ao]n|de)[- ]?){2,4}(?:$|[,\d]|\ and\ )""",
    re.VERBOSE,
)


def subheader_confidence(
    layout: Layout, cues: Cues, is_heading: np.ndarray, is_possible: np.ndarray
) -> np.ndarray:
    """For each candidate, how sure it is that it is a header and the block below it is its sub-header."""
    blocks, own, below = layout.blocks, layout.candidates, layout.around.below
    sub = own.searchsorted(below.block).clip(0, len(own) - 1)
    size, sub_size = blocks.size[own], blocks.size[below.block]
    is_pair = (own[sub] == below.block) & is_possible & is_possible[sub] & (below.distance < 2.5 * size)
    is_pair &= (blocks.style[below.block] != blocks.style[own]) & (sub_size < 1.02 * size)
    return is_pair * is_heading * is_heading[sub]
