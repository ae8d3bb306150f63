"""The usual way to mine pairs, as a baseline: `get_text("dict")` and the rule of Visual Font Pairing, section 3.2."""

import pymupdf

LONG_LINE = 40
NEAR_PT = 50


def recipe_pairs(data: bytes, with_images: bool = True) -> list[tuple[int, dict, dict | None, dict | None]]:
    """For each page with two text boxes or more: its number, and its header, body and sub-header spans."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    flags = pymupdf.TEXTFLAGS_DICT if with_images else pymupdf.TEXTFLAGS_DICT & ~pymupdf.TEXT_PRESERVE_IMAGES
    found = []
    with pymupdf.open(stream=data) as document:
        for page in document:
            lines = (line for block in page.get_text("dict", flags=flags)["blocks"] for line in block.get("lines", ()))
            spans = [span for line in lines for span in line["spans"] if span["text"].strip()]
            if len(spans) >= 2:
                found.append((page.number + 1, *_paper_rule(spans)))
    return found


def _paper_rule(spans: list[dict]) -> tuple[dict, dict | None, dict | None]:
    header = max(spans, key=lambda span: span["size"])
    others = [(abs(span["bbox"][1] - header["bbox"][3]), span) for span in spans if span is not header]
    body = min((pair for pair in others if len(pair[1]["text"]) > LONG_LINE), key=lambda pair: pair[0], default=None)
    near = (span for distance, span in others if distance < NEAR_PT)
    return header, body and body[1], max(near, key=lambda span: span["size"], default=None)
