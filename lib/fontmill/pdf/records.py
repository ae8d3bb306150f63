"""What parsing a PDF yields. The rows' fields are their tables' columns, less `document_id`."""

from typing import Literal

import msgspec

from fontmill.fonts.glyph import Faces

Status = Literal[
    "parsed", "scanned", "non_latin", "encrypted", "empty", "not_pdf",
    "damaged", "too_large", "timed_out", "crashed",
]  # fmt: skip
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left of the page as it is shown."""


class DocumentFont(msgspec.Struct):
    pdf_name: str
    font_id: str | None
    is_embedded: bool


class HeaderBodyPair(msgspec.Struct):
    page: int
    header_font: str
    header_size_pt: float
    header_box_pt: Box
    header_text: str
    body_font: str
    body_size_pt: float
    body_box_pt: Box
    confidence: float


class HeaderSubheaderPair(msgspec.Struct):
    page: int
    header_font: str
    header_size_pt: float
    header_box_pt: Box
    header_text: str
    subheader_font: str
    subheader_size_pt: float
    subheader_box_pt: Box
    subheader_text: str
    confidence: float
    is_primary: bool


class ParsedDocument(msgspec.Struct):
    status: Status
    reason: str | None = None
    page_count: int | None = None
    language: str | None = None
    producer: str | None = None
    creator: str | None = None
    authoring_tool: str | None = None
    fonts: list[DocumentFont] = []
    header_body_pairs: list[HeaderBodyPair] = []
    header_subheader_pairs: list[HeaderSubheaderPair] = []
    faces: Faces = {}
