"""Parses one PDF into everything that the corpus keeps of it: status, metadata, fonts and pairs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pymupdf
from pymupdf import mupdf

from fontmill.pdf.authoring_tool import authoring_tool
from fontmill.pdf.detector import PairDetector
from fontmill.pdf.glyphs import PageBatch
from fontmill.pdf.language import main_language
from fontmill.pdf.layout import Layout
from fontmill.pdf.memory_check import check_memory_layout
from fontmill.pdf.metadata import Metadata
from fontmill.pdf.records import ParsedDocument
from fontmill.pdf.scorer import Scorer, shipped_scorer
from fontmill.pdf.settings import DetectSettings
from fontmill.pdf.shingles import shingle_hashes, text_lines
from fontmill.pdf.typefaces import Typefaces
from fontmill.sources.portfolios import is_portfolio, member_files
from fontmill_schemas.statuses import DocumentStatus, NoPairReason

BATCH_PAGES = 100
"""Pages that are held and judged together: enough to learn a document's styles, few enough for flat memory."""
_HEADER_WITHIN_BYTES = 1 << 16
_REASONS = {
    DocumentStatus.SCANNED: "most pages are images, with no text that a reader sees",
    DocumentStatus.NON_LATIN: "most pages are not in the Roman alphabet",
    DocumentStatus.EMPTY: "no page shows any text",
}


def parse_pdf(
    data: bytes,
    settings: DetectSettings,
    scorer: Scorer | None = None,
    on_layout: Callable[[Layout], object] | None = None,
) -> ParsedDocument:
    """Bad input gives a status and a reason, never an error. The last two arguments serve to fit a scorer."""
    check_memory_layout()
    if not data:
        return ParsedDocument(DocumentStatus.EMPTY, "the file has no bytes")
    if data.find(b"%PDF", 0, _HEADER_WITHIN_BYTES) < 0:
        return ParsedDocument(DocumentStatus.NOT_PDF, "the file has no PDF header")
    with _quiet_mupdf():
        try:
            stream = mupdf.fz_open_memory(mupdf.python_buffer_data(data), len(data))
            document = mupdf.PdfDocument(stream)
            if mupdf.pdf_needs_password(document):
                return ParsedDocument(DocumentStatus.ENCRYPTED, "it takes a password to open")
            return _parse(document, settings, scorer or shipped_scorer(), on_layout)
        except mupdf.FzErrorBase as error:
            message = error.m_text.encode(errors="replace").decode()
            if "malloc" in message or "alloc (" in message:
                return ParsedDocument(DocumentStatus.TOO_LARGE, f"it needs more memory than there is: {message}")
            return ParsedDocument(
                DocumentStatus.ENCRYPTED if "encryption" in message else DocumentStatus.DAMAGED, message
            )


def _parse(
    document: mupdf.PdfDocument, settings: DetectSettings, scorer: Scorer, on_layout: Callable[[Layout], object] | None
) -> ParsedDocument:
    page_count = mupdf.pdf_count_pages(document)
    metadata = Metadata(document)
    parsed = ParsedDocument(
        DocumentStatus.PARSED,
        page_count=page_count,
        producer=metadata.producer,
        creator=metadata.creator,
        authoring_tool=authoring_tool(metadata.creator, metadata.producer, metadata.title),
        created_at=metadata.created_at,
    )
    if is_portfolio(document):  # its pages are a stock cover sheet
        parsed.members, parsed.no_pair_reason = list(member_files(document)), NoPairReason.PORTFOLIO
        return parsed
    if page_count > settings.max_pages:
        parsed.status = DocumentStatus.TOO_LARGE
        parsed.reason = f"{page_count:,} pages; the limit is {settings.max_pages:,}"
        return parsed

    # With the structure tags gone from this copy, nothing can depend on them or spend time on them.
    root = mupdf.pdf_dict_gets(mupdf.pdf_trailer(document), "Root")
    if mupdf.pdf_is_dict(root):
        mupdf.pdf_dict_dels(root, "StructTreeRoot")
    detector = PairDetector(Typefaces(document), settings, scorer)
    for batch in _page_batches(document, page_count):
        layout = detector.detect(batch)
        if layout and not parsed.shingle_hashes:
            parsed.shingle_hashes = shingle_hashes(text_lines(layout))
        if layout and on_layout:
            on_layout(layout)

    parsed.status, parsed.reason = _status(detector, page_count, bool(mupdf.pdf_was_repaired(document)))
    parsed.language = main_language(detector.language_samples)
    if parsed.status == DocumentStatus.PARSED:
        parsed.no_pair_reason = detector.no_pair_reason
    if parsed.status in (DocumentStatus.PARSED, DocumentStatus.NON_LATIN):
        parsed.fonts, parsed.faces = detector.typefaces.rows(), detector.outlines.faces()
    parsed.header_body_pairs = detector.header_body_pairs
    parsed.header_subheader_pairs = detector.header_subheader_pairs
    if parsed.header_subheader_pairs:
        max(parsed.header_subheader_pairs, key=lambda pair: round(pair.header_size_pt)).is_primary = True
    return parsed


def _page_batches(document: mupdf.PdfDocument, page_count: int) -> Iterator[PageBatch]:
    """Batches of about equal length, without the pages that cannot be loaded."""
    count = -(-page_count // BATCH_PAGES)
    for index in range(count):
        batch = PageBatch()
        for number in range(page_count * index // count, page_count * (index + 1) // count):
            try:
                batch.add(mupdf.fz_load_page(document.super(), number), number)
            except mupdf.FzErrorFormat, mupdf.FzErrorSyntax, mupdf.FzErrorArgument, mupdf.FzErrorLimit:
                continue
        if batch.pages:
            yield batch


def _status(detector: PairDetector, page_count: int, was_repaired: bool) -> tuple[DocumentStatus, str | None]:
    if detector.header_body_pairs or detector.header_subheader_pairs:
        return DocumentStatus.PARSED, None
    pages = detector.page_statuses
    with_content = (DocumentStatus.PARSED, DocumentStatus.NON_LATIN, DocumentStatus.SCANNED)
    status = max(with_content, key=lambda status: pages[status])
    if pages[status]:
        return status, _REASONS.get(status)
    if was_repaired or pages[DocumentStatus.EMPTY] < max(page_count, 1):
        return DocumentStatus.DAMAGED, "the file is broken or cut short, and no text survives"
    return DocumentStatus.EMPTY, _REASONS[DocumentStatus.EMPTY]


@contextmanager
def _quiet_mupdf() -> Iterator[None]:
    """Turns off MuPDF's messages and colour management, and empties its cache afterwards."""
    shows_errors = pymupdf.TOOLS.mupdf_display_errors()
    pymupdf.TOOLS.mupdf_display_errors(False)
    mupdf.fz_disable_icc()
    try:
        yield
    finally:
        mupdf.fz_enable_icc()
        mupdf.fz_empty_store()
        pymupdf.TOOLS.reset_mupdf_warnings()
        pymupdf.TOOLS.mupdf_display_errors(shows_errors)
