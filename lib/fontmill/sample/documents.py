"""Generates the sample's PDFs. The same count gives the same bytes."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import pymupdf

from fontmill.sample.house_styles import HOUSE_STYLES, DocumentStyle, choose_style
from fontmill.sample.vocabulary import SUBHEADERS, THEMES, Theme, paragraph, pick

GUTTER = 20
LEADING = 1.4
WHITE = (1, 1, 1)


def write_documents(folder: Path, count: int = 300) -> None:
    """Write `count` files: three are a scan, a damaged file and a duplicate, and the rest are set in type."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count - 3):
        (folder / f"{_theme_name(number)}-{number:04}.pdf").write_bytes(_document(number))
    first = _document(0)
    (folder / "duplicate.pdf").write_bytes(first)
    (folder / "damaged.pdf").write_bytes(first[:200])
    (folder / "scan.pdf").write_bytes(_scan(first))


def _theme_name(number: int) -> str:
    return HOUSE_STYLES[number % len(HOUSE_STYLES)].theme


def _document(number: int) -> bytes:
    random = Random(number)
    house_style = HOUSE_STYLES[number % len(HOUSE_STYLES)]
    style, theme = choose_style(random, house_style), THEMES[house_style.theme]
    headers = random.sample(theme.headers.split("|"), 1 if house_style.theme == "flyer" else random.randint(1, 4))
    with pymupdf.open() as document:
        for header in headers:
            page = document.new_page(-1, *pymupdf.paper_size(style.paper))
            top = _set_headers(page, style, header, random)
            _set_prose(page, style, theme, top, random)
        document.set_metadata({"title": headers[0], "creator": "fontmill sample", "producer": "MuPDF"})
        document.subset_fonts()
        return document.tobytes(garbage=2, deflate=True, no_new_id=True)


def _set_headers(page: pymupdf.Page, style: DocumentStyle, header: str, random: Random) -> float:
    """Set the header, usually with a sub-header, and return where the text may start."""
    lines = [(header, style.header, style.header_size)]
    if random.random() < 0.8:
        lines.append((pick(random, SUBHEADERS), style.subheader, style.body_size + 4.5))
    bottom = style.margin + sum(size * LEADING for _, _, size in lines) + 14
    if style.has_banner:
        page.draw_rect((0, 0, page.rect.width, bottom), color=None, fill=style.colour)
    elif random.random() < 0.5:
        page.draw_line((style.margin, bottom), (page.rect.width - style.margin, bottom), color=style.colour)
    writer = pymupdf.TextWriter(page.rect, color=WHITE if style.has_banner else style.colour)
    y: float = style.margin
    for text, font, size in lines:
        y += size * LEADING
        x = (page.rect.width - _width(font, text) * size) / 2 if style.is_centred else style.margin
        writer.append((x, y), text, font=font, fontsize=size)
    writer.write_text(page)
    return bottom + 26


def _set_prose(page: pymupdf.Page, style: DocumentStyle, theme: Theme, top: float, random: Random) -> None:
    width = (page.rect.width - 2 * style.margin - GUTTER * (style.columns - 1)) / style.columns
    bottom = (page.rect.height - style.margin) * random.uniform(0.6, 1)
    step = style.body_size * LEADING
    writer = pymupdf.TextWriter(page.rect)
    for column in range(style.columns):
        x, y = style.margin + column * (width + GUTTER), top
        if column and random.random() < 0.4:
            y = _draw_chart(page, pymupdf.Rect(x, y - step / 2, x + width, y + 110), style, random) + 2 * step
        while True:
            lines = list(_wrap(paragraph(random, theme), style.body, width / style.body_size))
            if y > top and y + len(lines) * step > bottom:
                break
            for line in lines:
                writer.append((x, y), line, font=style.body, fontsize=style.body_size)
                y += step
            y += step / 2
    folio = (page.rect.width / 2, page.rect.height - style.margin / 2)
    writer.append(folio, str(page.number + 1), font=style.body, fontsize=8)
    writer.write_text(page)


def _draw_chart(page: pymupdf.Page, frame: pymupdf.Rect, style: DocumentStyle, random: Random) -> float:
    bars = random.randint(4, 8)
    pitch = frame.width / bars
    for bar in range(bars):
        left, top = frame.x0 + bar * pitch, frame.y1 - frame.height * random.uniform(0.2, 1)
        page.draw_rect((left, top, left + 0.7 * pitch, frame.y1), color=None, fill=style.colour)
    return frame.y1


def _wrap(text: str, font: pymupdf.Font, ems: float) -> Iterator[str]:
    line: list[str] = []
    used = 0.0
    for word in text.split():
        width = _width(font, f"{word} ")
        if used + width > ems:
            yield " ".join(line)
            line, used = [], 0.0
        line.append(word)
        used += width
    yield " ".join(line)


@cache
def _width(font: pymupdf.Font, text: str) -> float:
    return font.text_length(text, fontsize=1)


def _scan(original: bytes) -> bytes:
    with pymupdf.open(stream=original) as source, pymupdf.open() as document:
        page = document.new_page(-1, source[0].rect.width, source[0].rect.height)
        image = page.insert_image(page.rect, pixmap=source[0].get_pixmap(dpi=100, colorspace="gray"))
        # PyMuPDF gives the image a random name, and the sample must have the same bytes each time.
        document.xref_set_key(page.xref, "Resources", f"<</XObject<</Scan {image} 0 R>>>>")
        drawing = f"{page.rect.width} 0 0 {page.rect.height} 0 0 cm /Scan Do"
        document.update_stream(page.get_contents()[0], drawing.encode())
        return document.tobytes(garbage=2, deflate=True, no_new_id=True)
