"""Joins glyphs into words and lines, and summarises each line in arrays."""

from typing import NamedTuple

import numpy as np

from fontmill.pdf.arrays import lengths
from fontmill.pdf.characters import COUNTED_KINDS, DIGIT, LOWER, SPACE, UPPER, kinds_of, spell
from fontmill.pdf.glyphs import Glyphs, Page, Spans
from fontmill.pdf.line_breaks import line_starts, run_in_ends
from fontmill.pdf.line_faces import main_faces, monospaced_faces
from fontmill.pdf.typefaces import Typeface

# Distances in ems.
_WORD_GAP = 0.14
_WIDEST_TRACKING = 0.3
ASCENT, DESCENT = 0.76, 0.21


class Lines(NamedTuple):
    """Arrays with one entry a line, in the order of drawing."""

    page: np.ndarray
    left: np.ndarray
    right: np.ndarray
    baseline: np.ndarray
    size: np.ndarray
    face: np.ndarray
    """The typeface that sets most of the line."""
    face_count: np.ndarray
    is_bold: np.ndarray
    is_monospaced: np.ndarray
    glyph_count: np.ndarray
    """Spaces are not counted."""
    kinds: np.ndarray
    """How many glyphs are of each kind of character."""
    words: np.ndarray
    lower_words: np.ndarray
    """Words that begin with a lower-case letter."""
    is_item: np.ndarray
    """Whether it opens with a bullet or a list's number or letter."""
    is_run_in: np.ndarray
    """Whether it is an emphasised phrase that opens a paragraph, whose text follows on the same baseline."""
    first_kind: np.ndarray
    last_kind: np.ndarray
    """The kinds of its first and last characters."""
    colour: np.ndarray
    """The colour of most of its glyphs."""
    span: np.ndarray
    """One of the spans in its main face."""
    text_start: np.ndarray
    text_end: np.ndarray

    def take(self, rows: np.ndarray) -> Lines:
        return Lines(*(column[rows] for column in self))


def join_lines(pages: list[Page], used: list[Typeface], spans: Spans, drawn: Glyphs) -> tuple[Lines, str] | None:
    """The upright lines that lie on their pages, and the text that their offsets point into."""
    glyphs, kinds, follows_space = _inked(spans, drawn)
    total = len(kinds)
    if not total:
        return None
    gap = np.zeros(total, np.float32)
    em = np.maximum(glyphs.size[1:], glyphs.size[:-1])
    gap[1:] = (glyphs.left[1:] - glyphs.right[:-1]) / em
    starts = line_starts(spans, glyphs, kinds, gap, np.abs(glyphs.baseline[1:] - glyphs.baseline[:-1]) / em)
    is_bold = np.array([*(each.is_bold for each in used), False])[spans.typeface] | spans.is_thickened
    is_italic = np.array([*(each.is_italic for each in used), False])[spans.typeface]
    run_ins = run_in_ends(is_bold | is_italic, glyphs, kinds, gap, starts)
    starts = np.insert(starts, starts.searchsorted(run_ins), run_ins)
    count = lengths(starts, total)

    gap[starts] = _WIDEST_TRACKING
    tracking = np.maximum(np.minimum.reduceat(gap, starts), 0)
    is_word = (gap > (tracking + _WORD_GAP).repeat(count)) | (follows_space & (gap > 0.03))
    is_word[starts] = True
    word_starts = np.flatnonzero(is_word)
    first_word = word_starts.searchsorted(starts)
    words = lengths(first_word, len(word_starts))

    cells = np.arange(0, len(starts) * COUNTED_KINDS, COUNTED_KINDS).repeat(count)
    cells += kinds
    main, face, face_count, colour = main_faces(used, spans, glyphs, starts)
    lines = Lines(
        page=spans.page[glyphs.span[starts]],
        left=glyphs.left[starts],
        right=glyphs.right[starts + count - 1],
        baseline=glyphs.baseline[main],
        size=glyphs.size[main],
        face=face,
        face_count=face_count,
        is_bold=is_bold[glyphs.span[main]],
        is_monospaced=monospaced_faces(len(used), spans, glyphs, kinds)[face],
        glyph_count=count,
        kinds=np.bincount(cells, minlength=len(starts) * COUNTED_KINDS).reshape(-1, COUNTED_KINDS),
        words=words,
        lower_words=np.add.reduceat(kinds[word_starts] == LOWER, first_word, dtype=np.intp),
        is_item=_is_label(glyphs.code, kinds, starts, lengths(word_starts, total)[first_word]),
        is_run_in=np.bincount(starts.searchsorted(run_ins) - 1, minlength=len(starts)) > 0,
        first_kind=kinds[starts],
        last_kind=kinds[starts + count - 1],
        colour=colour,
        span=glyphs.span[main],
        text_start=starts + first_word + 1,
        text_end=starts + first_word + count + words,
    )
    return _on_page_once(lines, pages), spell(glyphs.code, kinds, word_starts)


def _inked(spans: Spans, drawn: Glyphs) -> tuple[Glyphs, np.ndarray, np.ndarray]:
    """The upright glyphs that are not spaces, their kinds, and whether each follows a space."""
    kinds = kinds_of(drawn.code)
    is_space = kinds == SPACE
    keep = ~is_space & (drawn.code >= 0)
    if not spans.is_upright.all():
        keep &= spans.is_upright[drawn.span]
    # Fake bold may strike each glyph twice.
    again = np.flatnonzero(drawn.code[1:] == drawn.code[:-1]) + 1
    shift = np.abs(drawn.left[again] - drawn.left[again - 1]) + np.abs(
        drawn.baseline[again] - drawn.baseline[again - 1]
    )
    keep[again[(shift < 0.1 * drawn.size[again]) & (drawn.glyph_id[again] >= 0)]] = False

    kept = np.flatnonzero(keep)
    glyphs = Glyphs(*(column.take(kept) for column in drawn))
    # The later letters of a ligature, of which ffi has two, have no place of their own.
    ligature = np.flatnonzero(glyphs.glyph_id[1:] < 0) + 1
    for _ in range(2):
        glyphs.left[ligature] = glyphs.right[ligature] = glyphs.right[ligature - 1]
    return glyphs, kinds.take(kept), is_space.take(kept - 1)


def _is_label(codes: np.ndarray, kinds: np.ndarray, start: np.ndarray, length: np.ndarray) -> np.ndarray:
    """Whether each word is a list's label: a bullet, `a.`, `(iv)` or `3.2.1`."""
    last = start + length - 1
    is_closed = (codes[last] == ord(".")) | (codes[last] == ord(")"))
    is_bullet = (length == 1) & ((kinds[start] > DIGIT) | (codes[start] == ord("o")))
    is_decimal = (kinds[start] == DIGIT) & (codes[np.maximum(last - 1, start)] == ord("."))
    return is_bullet | is_decimal | (is_closed & (length <= np.where(kinds[start] > UPPER, 5, 2)))


def _on_page_once(lines: Lines, pages: list[Page]) -> Lines:
    """Without the lines that lie off the page, and with only the topmost of copies printed over each other."""
    width, height = np.array([(page.width, page.height) for page in pages])[lines.page].T
    middle = (lines.left + lines.right) / 2
    keep = (middle > 0) & (middle < width) & (lines.baseline > lines.size / 3) & (lines.baseline < height + 2)

    signature = (lines.page << 40) + (lines.glyph_count << 16) + lines.face
    order = np.lexsort((lines.baseline, signature))
    one, other = order[:-1], order[1:]
    shift = np.abs(lines.left[one] - lines.left[other]) + np.abs(lines.baseline[one] - lines.baseline[other])
    is_copy = (signature[one] == signature[other]) & (shift < 0.3 * lines.size[one])
    if is_copy.any():
        groups = np.flatnonzero(np.append(True, ~is_copy))
        topmost = np.maximum.reduceat(order, groups)
        keep &= np.bincount(topmost, minlength=len(keep)) > 0
        lines.is_bold[topmost[lengths(groups, len(order)) > 1]] = True
    return lines if keep.all() else lines.take(np.flatnonzero(keep))
