"""Chooses each page's header and the text that it is paired with, after section 3.2 of Visual Font Pairing.

The paper takes the largest text as the header and the nearest long line as the body. Here the header is the
largest of the likeliest headings, and the body is the page's main paragraph font.
"""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from fontmill.pdf.colours import hex_colour
from fontmill.pdf.features.body import body_features
from fontmill.pdf.features.heading import heading_features
from fontmill.pdf.headings import can_be_heading, heading_probability
from fontmill.pdf.layout import Layout
from fontmill.pdf.pair_records import Box, HeaderBodyPair, HeaderSubheaderPair
from fontmill.pdf.paragraphs import Paragraphs
from fontmill.pdf.scorer import Scorer
from fontmill.pdf.settings import DetectSettings
from fontmill.pdf.subheaders import subheader_confidence
from fontmill_schemas.statuses import NoPairReason

_ACCENTS = dict(zip("`´ˆ˜¨˚ˇ¸", "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", strict=True))
_LOOSE_ACCENT = re.compile(r"((?<=\w)`|[´ˆ˜¨˚ˇ¸])([aceinorsuyzıACEINORSUYZ])")
_PLAUSIBLE = 0.2
"""The confidence below which a candidate is taken for no header at all."""
_CLOSE_CALL = 0.03
"""A larger heading is preferred to the likeliest one if its confidence is within this of it."""


class Match(NamedTuple):
    header: int
    partner: int
    confidence: float


class Matches(NamedTuple):
    """At most one of each kind for a page."""

    with_body: list[Match]
    with_subheader: list[Match]
    no_pair_reason: NoPairReason
    """Why `with_body` is empty, if it is."""


def find_matches(layout: Layout, scorer: Scorer, settings: DetectSettings) -> Matches:
    blocks, own = layout.blocks, layout.candidates
    if not len(own):
        return Matches([], [], _no_pair_reason(layout, np.zeros(0), settings))
    features = heading_features(layout)
    is_possible = can_be_heading(layout, features)
    is_heading = heading_probability(layout, features, scorer.heading)

    page, body = blocks.page[own], _partner_blocks(layout)
    has_body = (layout.bodies.block[page] >= 0) & (body != own)
    confidence = is_heading * scorer.body.probability(body_features(layout))[page] * has_body
    is_named = np.array([*(face.font_id is not None for face in layout.faces), False])[blocks.face]
    with_body = confidence * (is_named[own] & is_named[body])
    with_subheader = subheader_confidence(layout, features, is_heading, is_possible & is_named[own])
    return Matches(
        _best_of_each_page(layout, body, with_body, settings.min_confidence),
        _best_of_each_page(layout, layout.neighbours.below.block, with_subheader, settings.min_subheader_confidence),
        _no_pair_reason(layout, confidence, settings),
    )


def _partner_blocks(layout: Layout) -> np.ndarray:
    """For each candidate, the paragraph of body text that follows it, or else its page's longest."""
    blocks, nearest = layout.blocks, layout.neighbours.prose_below
    longest = layout.bodies.block[blocks.page[layout.candidates]]
    is_near = (nearest.distance < 20 * blocks.size[longest]) & (blocks.style[nearest.block] == blocks.style[longest])
    return np.where(is_near & blocks.is_prose[nearest.block], nearest.block, longest)


def _no_pair_reason(layout: Layout, confidence: np.ndarray, settings: DetectSettings) -> NoPairReason:
    """`confidence` is each candidate's, whether or not its fonts have names."""
    best = confidence.max(initial=0)
    if best > 0 and best >= settings.min_confidence:
        return NoPairReason.UNNAMED_FONT
    if not layout.blocks.is_prose.any():
        return NoPairReason.NO_BODY_TEXT
    return NoPairReason.LOW_CONFIDENCE if best >= _PLAUSIBLE else NoPairReason.NO_HEADER


def _best_of_each_page(layout: Layout, partner: np.ndarray, confidence: np.ndarray, least: float) -> list[Match]:
    page = layout.blocks.page[layout.candidates]
    kept = np.flatnonzero(
        (confidence > 0) & (confidence >= np.maximum(layout.page_maximum(confidence) - _CLOSE_CALL, least))
    )
    kept = kept[np.lexsort((-confidence[kept], -layout.blocks.size[layout.candidates[kept]].round(1), page[kept]))]
    best = kept[np.diff(page[kept], prepend=-1) > 0]
    return list(
        map(Match, layout.candidates[best].tolist(), partner[best].tolist(), confidence[best].tolist(), strict=True)
    )


def body_pair(layout: Layout, paragraphs: Paragraphs, match: Match) -> HeaderBodyPair:
    setting = paragraphs.setting(match.partner)
    return HeaderBodyPair(
        *_header(layout, match),
        *_placement(layout, match.partner),
        confidence=round(match.confidence, 3),
        header_color=_colour(layout, match.header),
        body_color=setting.color,
        body_leading_pt=setting.leading_pt,
        body_characters_per_line=setting.characters_per_line,
    )


def subheader_pair(layout: Layout, match: Match) -> HeaderSubheaderPair:
    return HeaderSubheaderPair(
        *_header(layout, match),
        *_placement(layout, match.partner),
        subheader_text=_text(layout, match.partner),
        confidence=round(match.confidence, 3),
        is_primary=False,
        header_color=_colour(layout, match.header),
        subheader_color=_colour(layout, match.partner),
    )


def _colour(layout: Layout, block: int) -> str | None:
    return hex_colour(layout.lines.colour.item(layout.blocks.first.item(block)))


def _header(layout: Layout, match: Match) -> tuple[int, str, float, Box, str]:
    page = layout.pages[layout.blocks.page.item(match.header)].number + 1
    return page, *_placement(layout, match.header), _text(layout, match.header)


def _placement(layout: Layout, block: int) -> tuple[str, float, Box]:
    return layout.font_id(block) or "", round(layout.blocks.size.item(block), 2), layout.box(block)


def _text(layout: Layout, block: int) -> str:
    """With ligatures spelled out, and TeX's accents put on the letters that they are drawn over."""
    accented = _LOOSE_ACCENT.sub(
        lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], layout.block_text(block)
    )
    return unicodedata.normalize("NFKC", accented)
