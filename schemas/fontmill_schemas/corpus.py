"""The corpus: documents, the font pairs found in them, and the faces with their outlines."""

import pyarrow as pa

from fontmill_schemas.table import Column, Dataset, Rule, Table

STATUSES = (
    *("parsed", "scanned", "non_latin", "encrypted", "empty", "not_pdf"),
    *("damaged", "too_large", "timed_out", "crashed"),
)
TASKS = ("header_body", "header_subheader")
BOX = pa.list_(pa.float32())
DOCUMENT_ID = Column("document_id", pa.string(), "The document.", references="documents.document_id")
PAGE = Column("page", pa.int32(), "Page number, from 1.", between=(1, None))
TASK = Column("task", pa.string(), "The kind of pair.", one_of=TASKS)
CONFIDENCE = Column("confidence", pa.float32(), "How sure the detector is of the pair.", between=(0, 1))


def font(name: str, description: str) -> Column:
    return Column(name, pa.string(), description, references="fonts.font_id")


def _placement(role: str, noun: str) -> tuple[Column, ...]:
    return (
        font(f"{role}_font", f"The face of the {noun}."),
        Column(f"{role}_size_pt", pa.float32(), f"Size of the {noun} as it is seen.", between=(0, None)),
        Column(f"{role}_box_pt", BOX, f"Left, top, right and bottom of the {noun}, from the top left."),
    )


HEADER = (*_placement("header", "header"), Column("header_text", pa.string(), "What the header says."))

DOCUMENTS = Table(
    "documents",
    "One row per distinct file content, whether or not it could be parsed.",
    (
        Column("document_id", pa.string(), "SHA-256 of the file, in hex.", pattern="[0-9a-f]{64}"),
        Column("uri", pa.string(), "The first, in sorted order, of the places that hold it."),
        Column("status", pa.string(), "How parsing ended.", one_of=STATUSES),
        Column("reason", pa.string(), "Why the status is not `parsed`.", nullable=True),
        Column("size_bytes", pa.int64(), "Size of the file.", between=(0, None)),
        Column("page_count", pa.int32(), "Pages, if the file opened.", nullable=True, between=(0, None)),
        Column("language", pa.string(), "ISO 639 code of the main language.", nullable=True),
        Column("producer", pa.string(), "The program that wrote the PDF, by its metadata.", nullable=True),
        Column("creator", pa.string(), "The program that made the original, likewise.", nullable=True),
        Column("authoring_tool", pa.string(), "Word, InDesign, TeX and so on.", nullable=True),
    ),
    key=("document_id",),
    on_sudden_change="fail",
    rules=(Rule("a document that was not parsed has a reason", "status <> 'parsed' AND reason IS NULL"),),
)

LOCATIONS = Table(
    "locations",
    "One row per place that was listed or fetched.",
    (
        Column("uri", pa.string(), "Path or URL, without credentials. `a.zip!/b.pdf` is inside an archive."),
        Column(
            "document_id",
            pa.string(),
            "The document that is there, if it was read.",
            nullable=True,
            references="documents.document_id",
        ),
        Column("outcome", pa.string(), "`read`, or why there is no document."),
        Column("reason", pa.string(), "The details of the outcome.", nullable=True),
    ),
    key=("uri",),
    rules=(
        Rule("a location that was read has a document", "outcome = 'read' AND document_id IS NULL"),
        Rule("every file can be read", "outcome IN ('unreadable', 'damaged')", severity="warn"),
        Rule(
            "most URLs answer", "outcome IN ('failed', 'not_found', 'invalid_url', 'too_many_redirects')", 0.1, "warn"
        ),
    ),
)

DOCUMENT_FONTS = Table(
    "document_fonts",
    "One row per font name in a document.",
    (
        DOCUMENT_ID,
        Column("pdf_name", pa.string(), "The name in the file: whole, without its subset tag."),
        Column(
            "font_id",
            pa.string(),
            "The face. Null where the name means nothing and the embedded program does not help.",
            nullable=True,
            references="fonts.font_id",
        ),
        Column("is_embedded", pa.bool_(), "Whether the file holds the font's outlines."),
    ),
    key=("document_id", "pdf_name"),
    sort_by=("font_id",),
)

HEADER_BODY_PAIRS = Table(
    "header_body_pairs",
    "One row per page with a header and body text.",
    (DOCUMENT_ID, PAGE, *HEADER, *_placement("body", "body text"), CONFIDENCE),
    key=("document_id", "page"),
    sort_by=("header_font", "body_font"),
    on_sudden_change="fail",
)

HEADER_SUBHEADER_PAIRS = Table(
    "header_subheader_pairs",
    "One row per page with a header and a sub-header.",
    (
        DOCUMENT_ID,
        PAGE,
        *HEADER,
        *_placement("subheader", "sub-header"),
        Column("subheader_text", pa.string(), "What the sub-header says."),
        CONFIDENCE,
        Column("is_primary", pa.bool_(), "True for one pair of each document, the one that is counted."),
    ),
    key=("document_id", "page"),
    sort_by=("header_font", "subheader_font"),
    on_sudden_change="warn",
)

PAIR_COUNTS = Table(
    "pair_counts",
    "One row per task and pair of faces: what the pairing models learn from.",
    (
        TASK,
        font("header_font", "The face of the header."),
        font("partner_font", "The face of the body or sub-header."),
        Column("document_count", pa.int64(), "Documents that use the pair.", between=(1, None)),
    ),
    key=("task", "header_font", "partner_font"),
)

FONTS = Table(
    "fonts",
    "One row per face that a document names or a font file holds.",
    (
        Column("font_id", pa.string(), "The face's readable name, like `Arial-Bold`.", pattern=r"\S+"),
        Column("family", pa.string(), "The family, which the face's weights and slopes share."),
        Column("weight", pa.int32(), "Weight by its name: 400 is regular, 700 bold.", between=(1, 1000)),
        Column("is_italic", pa.bool_(), "Whether the name says italic or oblique."),
        Column("letter_count", pa.int32(), "Letters of A–Z and a–z with an outline.", between=(0, 52)),
        Column("has_conflicting_outlines", pa.bool_(), "Whether documents use the name for two designs."),
        Column("document_count", pa.int64(), "Documents that name the face.", between=(0, None)),
        Column("file_uri", pa.string(), "The font file that gave the glyphs, if one did.", nullable=True),
    ),
    key=("font_id",),
    on_sudden_change="fail",
)

FONT_FILES = Table(
    "font_files",
    "One row per file in the lake's font folders.",
    (
        Column("uri", pa.string(), "Where the file is."),
        Column("font_ids", pa.list_(pa.string()), "The faces that it holds."),
        Column("reason", pa.string(), "Why it was skipped, if it was.", nullable=True),
    ),
    key=("uri",),
    on_sudden_change="fail",
    rules=(Rule("font files can be read", "reason IS NOT NULL", severity="warn"),),
)

GLYPHS = Table(
    "glyphs",
    "One row per face and character: the font file's outline, or the one that most documents agree on.",
    (
        font("font_id", "The face."),
        Column("character", pa.string(), "A letter or a digit.", pattern="[A-Za-z0-9]"),
        Column("outline", pa.string(), "SVG path data: 1,000 units an em, y up from the baseline."),
        Column("advance", pa.float32(), "Advance width, in the same units.", between=(0, None)),
        Column("vote_count", pa.int64(), "Documents that agree on it; 0 for a file's.", between=(0, None)),
    ),
    key=("font_id", "character"),
)

CORPUS = Dataset(
    "corpus",
    "Documents, the font pairs found in them, and the faces with their outlines.",
    (
        *(DOCUMENTS, LOCATIONS, DOCUMENT_FONTS, HEADER_BODY_PAIRS, HEADER_SUBHEADER_PAIRS, PAIR_COUNTS),
        *(FONTS, FONT_FILES, GLYPHS),
    ),
)
