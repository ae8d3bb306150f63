"""Tiny PDFs written from content streams, so that a test shows exactly what its file does."""

import textwrap

import pymupdf

from fontmill.pdf.document import parse_pdf
from fontmill.pdf.settings import DetectSettings

PROSE = (
    "The pier keeper reads the gauge at dawn and again at dusk, and writes both heights in a green book. "
    "In calm weeks the two numbers drift apart slowly, and in rough weeks they jump about without order. "
    "Boats that draw more than two metres wait outside the bar until the keeper has hung out the blue flag."
)
FONTS = (
    *("Helvetica", "Helvetica-Bold", "Times-Roman", "Times-Bold", "Times-Italic", "Courier", "Courier-Bold"),
    *("CambriaMath", "Wingdings", "F7"),
)


def line(text, x, y, font="Times-Roman", size=10, state=""):
    """`y` is measured from the top of a page of 600 × 800 points."""
    return f"q {state} BT /{font} {size} Tf {x} {800 - y} Td <{text.encode('cp1252').hex()}> Tj ET Q\n"


def lines(texts, x, y, font="Times-Roman", size=10, state=""):
    return "".join(line(text, x, y + 1.3 * size * index, font, size, state) for index, text in enumerate(texts))


def paragraph(y, font="Times-Roman", text=PROSE, x=60, width=80, state=""):
    return lines(textwrap.wrap(text, width), x, y, font, state=state)


def rectangle(x, y, width, height):
    return f"{x} {800 - y - height} {width} {height} re "


TITLE = line("Notes on the Harbour Tides", 60, 200, "Helvetica-Bold", 20)
ARTICLE = TITLE + paragraph(230)


class Drawing:
    def __init__(self):
        self.document = pymupdf.open()
        self._fonts = "".join(
            f"/{name} {self.add(f'<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>')}"
            for name in FONTS
        )

    def add(self, dictionary, stream=None):
        number = self.document.get_new_xref()
        self.document.update_object(number, dictionary)
        if stream is not None:
            self.document.update_stream(number, stream.encode() if isinstance(stream, str) else stream)
        return f"{number} 0 R"

    def form(self, content, resources="", keys=""):
        return self.add(f"<</Subtype/Form/BBox[0 0 600 800]{keys}/Resources{self._resources(resources)}>>", content)

    def image(self, grey, side=4):
        keys = f"/Width {side}/Height {side}/BitsPerComponent 8/ColorSpace/DeviceGray"
        return self.add(f"<</Subtype/Image{keys}>>", bytes([grey]) * side * side)

    def page(self, content, resources="", **keys):
        page = self.document.new_page(width=600, height=800)
        keys = {"Contents": self.add("<<>>", content), "Resources": self._resources(resources), **keys}
        for key, value in keys.items():
            self.document.xref_set_key(page.xref, key, value)
        return self

    def parse(self, **settings):
        return parse_pdf(self.document.tobytes(), DetectSettings(**settings))

    def _resources(self, others):
        return f"<</Font<<{self._fonts}>>{others}>>"


def parse(*pages, **settings):
    drawing = Drawing()
    for content in pages:
        drawing.page(content)
    return drawing.parse(**settings)


def pairs(parsed):
    return [(pair.header_font, pair.body_font) for pair in parsed.header_body_pairs]
