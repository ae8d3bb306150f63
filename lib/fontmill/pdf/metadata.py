"""What a document says of its making, and the language that it is in."""

import re
from collections import Counter
from collections.abc import Sequence

import pycld2
from pymupdf import mupdf

LONGEST_FIELD = 300
_TOOLS = {
    "TeX": r"(?<![a-z])(?:pdf|xe|lua(?:hb)?|mik|e-?p|u?p)?(?:la)?tex(?![a-z])|context|dvips|dvipdf|hyperref",
    "InDesign": r"indesign",
    "Illustrator": r"illustrator",
    "Photoshop": r"photoshop",
    "FrameMaker": r"framemaker",
    "QuarkXPress": r"quark",
    "Affinity": r"affinity",
    "Scribus": r"scribus",
    "Canva": r"canva\b",
    "Figma": r"figma",
    "Typst": r"typst",
    "Word": r"\bword\b|\.docx?\b",
    "PowerPoint": r"powerpoint",
    "Excel": r"\bexcel\b",
    "Publisher": r"microsoft.*publisher",
    "LibreOffice": r"libreoffice|openoffice|staroffice|collabora",
    "Google Docs": r"\bgoogle\b",
    "Pages": r"^pages\b",
    "Keynote": r"^keynote\b",
    "Browser": r"chrom(?:e|ium)|skia|mozilla|firefox|safari|wkhtmltopdf|weasyprint|\bprince\b",
    "Journal typesetter": r"arbortext|3b2|\bxpp\b|antenna house|\bah (?:xsl )?formatter|\bfop\b",
    "Programming library": r"reportlab|itext|pdfkit|fpdf|tcpdf|jspdf|pdfbox|mupdf|matplotlib",
}
_TOOL_PATTERNS = {tool: re.compile(pattern, re.IGNORECASE) for tool, pattern in _TOOLS.items()}
_REFUSED_BY_CLD2 = re.compile(r"[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffd-\uffff\U00010000-\U0010ffff]")
_RETIRED_CODES = {"iw": "he", "jw": "jv"}


def info_field(document: mupdf.PdfDocument, key: str) -> str | None:
    value = mupdf.pdf_to_text_string(mupdf.pdf_dict_getp(mupdf.pdf_trailer(document), f"Info/{key}"))
    return value[:LONGEST_FIELD].encode(errors="replace").decode().strip() or None


def authoring_tool(creator: str | None, producer: str | None) -> str | None:
    """The creator names the program that the author used; the producer may only have printed its output."""
    for field in filter(None, (creator, producer)):
        for tool, pattern in _TOOL_PATTERNS.items():
            if pattern.search(field):
                return tool
    return None


def main_language(samples: Sequence[tuple[str, int]]) -> str | None:
    """The ISO 639 code that wins most weight, among samples of text with a weight each."""
    votes: Counter[str] = Counter()
    for text, weight in samples:
        code = pycld2.detect(_REFUSED_BY_CLD2.sub(" ", text), isPlainText=True)[2][0][1].partition("-")[0]
        if code not in ("un", "xx", "xxx", "zzp"):
            votes[_RETIRED_CODES.get(code, code)] += weight
    return votes.most_common(1)[0][0] if votes else None
