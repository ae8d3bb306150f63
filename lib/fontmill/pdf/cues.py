"""What speaks for and against a block being a heading. Each cue runs from 0 to about 1."""

import re
from collections import Counter

import numpy as np

from fontmill.pdf.layout import Layout
from fontmill.pdf.lines import CODE, DIGIT, LOWER, UPPER
from fontmill.pdf.surroundings import FAR

Cues = dict[str, np.ndarray]

_OPENINGS = re.compile(
    r"""(?P<caption> (?i:fig(?:ure|ura|\.)?|tab(?:le|leau|elle|la|ella|ela|el|\.)?|abb(?:ildung|\.)|exhibit|chart
                       |listing|algorithm|scheme|graph|photo|plate|map|box)\ ?[A-Z]{0,2}[-.]?[\dIVX]+\b
                   | (?i:source|notes?):)
      | (?P<numbered> (?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.|[A-Z](?:\.\d{1,2})+\.?|[A-Z]\.)\ \w)
      | (?P<marked> [^\w"“‘'„«¿¡§] | o\ [A-Z])
      | (?P<lower_case> [a-zß-ÿ])""",
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"@\w|://|www\.|\b(?:19|20)\d\d[-/.]\d\d?[-/.]\d|\b\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\b[A-Z]\w{2,8}\.? \d\d?, ?(?:19|20)\d\d"
)
_LEADERS = re.compile(r"(?:[._…] ?){4}")
_FIELD = re.compile(r": \S")
_NO_DIGITS = str.maketrans("", "", "0123456789 ")


def wording_cues(layout: Layout) -> Cues:
    wordings = [layout.wording(block) for block in layout.candidates.tolist()]
    opening = np.array([found.lastgroup if (found := _OPENINGS.match(text)) else "" for text in wordings])
    ending = np.array([text[-1] for text in wordings])
    return {
        **{name: opening == name for name in ("caption", "numbered", "marked", "lower_case")},
        "full_stop": ending == ".",
        "colon": ending == ":",
        "unfinished": (ending == ",") | (ending == ";") | (ending == "-"),
        "address_or_date": np.array([bool(_ADDRESS.search(text)) for text in wordings]),
        "leaders": np.array([bool(_LEADERS.search(text)) for text in wordings]),
        "field": np.array([bool(_FIELD.search(text)) for text in wordings]),
        "repeats": _repeats(layout, wordings),
    }


def _repeats(layout: Layout, wordings: list[str]) -> np.ndarray:
    """Whether other pages say the same, page numbers aside, at the same height."""
    heights = (layout.blocks.top[layout.candidates] // 6).tolist()
    places = [(text.translate(_NO_DIGITS), height) for text, height in zip(wordings, heights, strict=True)]
    seen = Counter(places)
    return np.array([seen[place] > 1 for place in places])


def find_cues(layout: Layout) -> Cues:
    blocks, lines, around, own = layout.blocks, layout.lines, layout.around, layout.candidates
    page, first = blocks.page[own], blocks.first[own]
    model = layout.bodies.model[page]
    size, body_size = blocks.size[own], blocks.size[model]
    ratio = np.log2(size / body_size)
    height, width = np.array([(sheet.height, sheet.width) for sheet in layout.pages])[page].T
    count, kinds, words = blocks.count[own], blocks.kinds[own], blocks.words[own]
    is_italic = np.array([*(face.is_italic for face in layout.faces), False])[blocks.face[own]]
    is_bold, is_body_bold = lines.is_bold[first], lines.is_bold[blocks.first[model]]

    above, below, beside, prose = around.above, around.below, around.beside, around.prose_below
    space_above, space_below = above.distance / body_size, below.distance / body_size
    has_prose, has_below = prose.distance < FAR, below.distance < FAR
    leads_prose = has_prose & (below.block == prose.block)
    follower = np.where(has_prose, prose.block, model)
    indent = (blocks.left[own] - blocks.left[follower]) / body_size
    off_centre = (
        np.minimum(
            np.abs(blocks.left[own] + blocks.right[own] - blocks.left[follower] - blocks.right[follower]),
            np.abs(blocks.left[own] + blocks.right[own] - width),
        )
        / body_size
    )
    is_aligned = (indent < 0.5) & (indent > -6) | (off_centre < 2)
    is_column = blocks.words[beside.block] >= 15
    is_crowded = blocks.is_cell[own] | (beside.distance < 0.9 * size) | (beside.distance < FAR) & ~is_column

    cues = wording_cues(layout)
    cues |= {
        "larger": (ratio / 0.25).clip(0, 1),
        "much_larger": ((ratio - 0.25) / 0.6).clip(0, 1),
        "smaller": (-ratio / 0.2).clip(0, 1),
        "bold": is_bold & ~is_body_bold,
        "italic": is_italic,
        "capitals": kinds[:, UPPER] > 4 * kinds[:, LOWER],
        "other_face": blocks.face[own] != blocks.face[model],
        "monospaced": lines.is_monospaced[first] & ~lines.is_monospaced[blocks.first[model]],
        "mixed_faces": ((1 - blocks.face_count[own] / count) * 4).clip(0, 1),
        "long": ((words - 8) / 12).clip(0, 1),
        "wraps": blocks.last[own] > first,
        "symbols": ((kinds[:, CODE] * 2 + np.maximum(kinds[:, DIGIT] - 4, 0)) / count * 5).clip(0, 1),
        "space_above": space_above.clip(0, 1.2) / 1.2,
        "nearer_below": ((np.minimum(space_above, 4) - np.minimum(space_below, 4)).clip(-1, 0.5) + 1) / 1.5,
        "far_below": ((below.distance / size - 1.5) / 2.5).clip(0, 1),
        "leads_prose": leads_prose,
        "prose_near": has_prose * (1 - prose.distance / body_size / 20).clip(0, 1),
        "prose_somewhere_below": has_prose,
        "above_larger": has_below & (blocks.size[below.block] > 1.04 * size),
        "above_table": has_below & blocks.is_cell[below.block],
        "in_a_series": has_below & (blocks.style[below.block] == blocks.style[own])
        | (above.distance < 3 * size) & (blocks.style[above.block] == blocks.style[own]),
        "under_a_title": (space_above < 5) & (blocks.size[above.block] > 1.25 * size) & ~cues["numbered"],
        "aligned": is_aligned,
        "crowded": is_crowded,
        "overlaid": around.is_overlaid,
        "head_margin": around.is_topmost * ((0.09 - blocks.top[own] / height) / 0.03).clip(0, 1),
        "foot_margin": blocks.top[own] > 0.91 * height,
        "topmost": around.is_topmost,
    }
    # A style has one job throughout a document, so what its other blocks do counts too.
    style = np.unique(blocks.style[own], return_inverse=True)[1]
    uses = np.bincount(style)[style]
    is_typical = (
        (cues["prose_near"] > 0.6) & ~is_crowded & ~cues["full_stop"] & ~cues["caption"] & ~cues["repeats"]
    )
    cues["style_leads_prose"] = (np.bincount(style, is_typical)[style] + 0.5) / (uses + 1)
    cues["style_numbered"] = np.bincount(style, cues["numbered"])[style] / uses
    cues["style_recurs"] = (np.log2(uses) / 2).clip(0, 1)
    return cues


def body_cues(layout: Layout) -> Cues:
    """For each page, what says that its commonest prose font is that of its paragraphs."""
    blocks, bodies = layout.blocks, layout.bodies
    block, page_count = bodies.block, len(layout.pages)
    in_cells = np.bincount(blocks.page, blocks.count * blocks.is_cell, page_count)
    return {
        "amount": (np.log2(np.maximum(bodies.count, 1) / 40) / 4).clip(0, 1),
        "contested": ((0.8 - bodies.share) / 0.3).clip(0, 1),
        "usual_style": blocks.style[block] == blocks.style[bodies.usual],
        "among_cells": (in_cells / (in_cells + bodies.count + 1)),
    }
