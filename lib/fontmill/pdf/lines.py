"""Glyphs joined into lines. A wide gap ends a line, so each column and table cell has its own."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from fontmill.pdf.glyphs import Glyphs, Page, Spans
from fontmill.pdf.typefaces import Typeface

# Distances in ems.
_WORD_GAP = 0.14
_COLUMN_GAP = 1.3
_LABEL_GAP = 4.5
"""The tab between a bullet or a section's number and its text."""
_LONGEST_LABEL = 9
ASCENT, DESCENT = 0.76, 0.21

KINDS = ("lower", "upper", "digit", "punctuation", "code", "foreign", "unreadable", "other")
LOWER, UPPER, DIGIT, PUNCTUATION, CODE, FOREIGN, UNREADABLE, OTHER = range(8)
_SPACE = 8


class Lines(NamedTuple):
    """Arrays with one entry a line, in the order of drawing."""

    page: np.ndarray
    left: np.ndarray
    right: np.ndarray
    baseline: np.ndarray
    size: np.ndarray
    face: np.ndarray
    """The typeface that sets most of the line. Subsets of one face all count as the first of them."""
    face_count: np.ndarray
    is_bold: np.ndarray
    is_monospaced: np.ndarray
    count: np.ndarray
    """Glyphs, less spaces."""
    kinds: np.ndarray
    """How many glyphs are of each of KINDS."""
    words: np.ndarray
    lower_words: np.ndarray
    """Words that begin with a lower-case letter."""
    is_item: np.ndarray
    """Whether it opens with a bullet or a list's number or letter."""
    span: np.ndarray
    """One of the spans in its main face."""
    text_start: np.ndarray
    text_end: np.ndarray

    def take(self, rows: np.ndarray) -> "Lines":
        return Lines(*(column[rows] for column in self))


def join_lines(
    pages: list[Page], used: list[Typeface], spans: Spans, glyphs: Glyphs
) -> tuple[Lines, str] | None:
    """The upright lines that lie on their pages, and the text that their offsets point into."""
    code = glyphs.code.view(np.uint32)
    kind = _kinds().take(code, mode="clip")
    is_space = kind == _SPACE
    keep = ~is_space & (glyphs.code >= 0)
    if not spans.is_upright.all():
        keep &= spans.is_upright.take(glyphs.span)
    # Fake bold strikes each glyph twice.
    keep[1:] &= (
        (code[1:] != code[:-1])
        | (np.abs(np.diff(glyphs.left)) > 0.1 * glyphs.size[1:])
        | (glyphs.glyph_id[1:] < 0)
        | (np.diff(glyphs.baseline) > 1)
    )
    kept = np.flatnonzero(keep)
    if not len(kept):
        return None
    code, kind, span, left, right, baseline, size = (
        column.take(kept) for column in (code, kind, glyphs.span, *glyphs[3:])
    )
    # The later letters of a ligature have no width of their own.
    ligature = np.flatnonzero(glyphs.glyph_id.take(kept[1:]) < 0) + 1
    for _ in range(2):  # ffi has two
        left[ligature] = right[ligature] = right[ligature - 1]

    gap = np.zeros(len(kept), np.float32)
    em = np.maximum(size[1:], size[:-1])
    gap[1:] = (left[1:] - right[:-1]) / em
    starts = _line_starts(spans.page, span, kind, gap, np.abs(np.diff(baseline)) / em, size)
    count = np.diff(starts, append=len(kept))

    gap[starts] = 0.3
    tracking = np.minimum.reduceat(gap, starts).clip(0, 0.3)
    is_word = gap > (tracking + _WORD_GAP).repeat(count)
    is_word[1:] |= is_space.take(kept[1:] - 1) & (gap[1:] > 0.03)
    is_word[starts] = True
    word_starts = np.flatnonzero(is_word)
    first_word = word_starts.searchsorted(starts)
    words = np.diff(first_word, append=len(word_starts))
    text = _spell(code, kind, word_starts)

    line = np.arange(len(starts)).repeat(count)
    kinds = np.bincount(line * len(KINDS) + kind, minlength=len(starts) * len(KINDS)).reshape(-1, len(KINDS))
    main, face, face_count = _main_runs(used, spans, span, starts, line, size)
    label_end = np.append(word_starts, len(kept))[first_word + 1] - 1
    is_closed = (code[label_end] == ord(".")) | (code[label_end] == ord(")"))
    is_item = (label_end - starts < 5) & (
        is_closed
        | (label_end == starts) & (kind[starts] > DIGIT)
        | (code[label_end] == ord("o")) & (label_end == starts)
    )
    is_item &= (kind[starts] > UPPER) | (label_end - starts < 2)
    lines = Lines(
        page=spans.page[span[starts]],
        left=left[starts],
        right=right[starts + count - 1],
        baseline=baseline[main],
        size=size[main],
        face=face,
        face_count=face_count,
        is_bold=np.array([*(face.is_bold for face in used), False])[face] | spans.is_thickened[span[main]],
        is_monospaced=_monospaced(len(used), spans.typeface, span, kind, left, right, size, word_starts)[
            face
        ],
        count=count,
        kinds=kinds,
        words=words,
        lower_words=np.add.reduceat((kind.take(word_starts) == LOWER).astype(np.intp), first_word),
        is_item=is_item,
        span=span[main],
        text_start=starts + first_word + 1,
        text_end=starts + first_word + count + words,
    )
    return _on_page_once(lines, pages), text


def _line_starts(
    page: np.ndarray, span: np.ndarray, kind: np.ndarray, gap: np.ndarray, rise: np.ndarray, size: np.ndarray
) -> np.ndarray:
    is_start = np.abs(gap) > _COLUMN_GAP
    is_start[0] = True
    is_start[1:] |= rise > 0.55
    changes = np.flatnonzero(span[1:] != span[:-1]) + 1
    ratio = size[changes] / size[changes - 1]
    is_start[changes[(page[span[changes]] != page[span[changes - 1]]) | (ratio < 0.45)]] = True  # a drop cap
    starts = np.flatnonzero(is_start)

    later, length = starts[1:], np.diff(starts)
    letters = np.add.reduceat((kind <= UPPER).view(np.uint8), starts)[:-1]
    is_tab = (gap[later] > 0) & (gap[later] < _LABEL_GAP) & (rise[later - 1] < 0.3)
    is_tab &= page[span[later]] == page[span[later - 1]]
    is_dotted = (length <= 5) & (kind[later - 1] == PUNCTUATION) & (kind[later - 2] == UPPER)  # VIII.
    follows_label = (
        is_tab & (length <= _LONGEST_LABEL) & ((letters <= 1) | is_dotted) & (kind[later] <= UPPER)
    )
    follows_label &= size[later] > 0.45 * size[later - 1]
    return np.concatenate([starts[:1], later[~follows_label]])


def _main_runs(
    used: list[Typeface],
    spans: Spans,
    span: np.ndarray,
    starts: np.ndarray,
    line: np.ndarray,
    size: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each line: its main face's largest glyph, that face, and how many glyphs it sets."""
    first_with_id: dict[object, int] = {}
    same = [first_with_id.setdefault(face.font_id or index, index) for index, face in enumerate(used)]
    is_run = np.ones(len(span), bool)
    is_run[1:] = span[1:] != span[:-1]
    is_run[starts] = True
    runs = np.flatnonzero(is_run)
    length, run_line = np.diff(runs, append=len(span)), line[runs]
    face = np.array([*same, -1])[spans.typeface[span[runs]]]
    group = np.unique(run_line * (len(used) + 1) + face, return_inverse=True)[1]
    total = np.bincount(group, length)[group]
    # Small capitals may be faked with a smaller size, so the largest run of the face gives the line's.
    rank = total * 4096 + np.minimum(size[runs], 1000) * 4
    first_run = runs.searchsorted(starts)
    best = np.flatnonzero(rank == np.maximum.reduceat(rank, first_run)[run_line])
    best = best[best.searchsorted(first_run)]
    return runs[best], face[best], total[best]


def _monospaced(
    face_count: int, typeface: np.ndarray, span: np.ndarray, kind: np.ndarray,
    left: np.ndarray, right: np.ndarray, size: np.ndarray, sample: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """For each face, whether a sample of its letters all have one width."""
    sample = np.concatenate([sample, np.minimum(sample + 1, len(span) - 1)])
    sample = sample[kind.take(sample) <= UPPER]
    face = typeface.take(span.take(sample)) % (face_count + 1)
    width = (right.take(sample) - left.take(sample)) / size.take(sample)
    count, total, squares = (
        np.bincount(face, weights, face_count + 1) for weights in (None, width, width**2)
    )
    return (count >= 8) & (squares * count - total**2 < (0.02 * count) ** 2)


def _spell(code: np.ndarray, kind: np.ndarray, word_starts: np.ndarray) -> str:
    """All the text, with one space before each word."""
    is_glyph = np.ones(len(code) + len(word_starts), bool)
    is_glyph[word_starts + np.arange(len(word_starts))] = False
    spelled = np.full(len(is_glyph), ord(" "), np.uint32)
    spelled[is_glyph] = np.where(kind == UNREADABLE, np.uint32(0xFFFD), code)
    return spelled.tobytes().decode("utf-32-le", errors="replace")


def _on_page_once(lines: Lines, pages: list[Page]) -> Lines:
    """Without lines that lie off the page, and with one line for several copies printed over each other."""
    width, height = np.array([(page.width, page.height) for page in pages])[lines.page].T
    middle = (lines.left + lines.right) / 2
    keep = (middle > 0) & (middle < width) & (lines.baseline > lines.size / 3) & (lines.baseline < height + 2)
    order = np.lexsort(
        (lines.baseline, (lines.page << 32) + (lines.count << 16) + lines.words * 64 + lines.face)
    )
    a, b = order[:-1], order[1:]
    near = 0.2 * lines.size[a]
    is_copy = (np.abs(lines.left[a] - lines.left[b]) < near) & (
        np.abs(lines.baseline[a] - lines.baseline[b]) < near
    )
    is_copy &= (
        (lines.page[a] == lines.page[b])
        & (lines.count[a] == lines.count[b])
        & (lines.face[a] == lines.face[b])
    )
    if is_copy.any():
        groups = np.flatnonzero(np.append(True, ~is_copy))
        topmost = np.maximum.reduceat(order, groups)
        keep &= np.bincount(topmost, minlength=len(keep)) > 0
        lines.is_bold[topmost[np.diff(groups, append=len(order)) > 1]] = True
    return lines if keep.all() else lines.take(np.flatnonzero(keep))


@cache
def _kinds() -> np.ndarray:
    """The kind of every character of the Basic Multilingual Plane, and last of all the others."""
    table = np.full(0x10001, FOREIGN, np.uint8)
    table[0x2000:0x2E80] = table[0xFE00:0xFE70] = table[0x2B0:0x370] = table[-1] = OTHER
    table[0xD800:0xF900] = table[0xFFF0:0x10000] = UNREADABLE
    by_category = {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "Zs": _SPACE, "Cc": UNREADABLE}
    for code in (
        *range(0x2B0),
        *range(0x1E00, 0x1F00),
        *range(0x2000, 0x2010),
        *range(0xFB00, 0xFB07),
        0x3000,
    ):
        table[code] = by_category.get(unicodedata.category(chr(code)), OTHER)
    table[list(b".,:;")] = PUNCTUATION
    table[list(b"\\{}[]<>=_#$|@^~*")] = CODE
    table[[*b"\t\n\r", 0x200B, 0x202F, 0xFEFF]] = _SPACE
    return table
