"""Writes labelled pages from the structure tags of a folder of PDFs, in the form that `fontmill audit --labels` takes.

    python -m benchmarks.detection.harvest PDFS OUT.jsonl

PDFS has one folder for each site. Authors often tag a real heading as a paragraph. In a document where that seems
common, the short paragraphs that are bold or large are listed as `doubtful`, and training leaves them out.
"""

import argparse
import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pymupdf

from benchmarks.detection.tags import HEADING, LIST_ITEM, PARAGRAPH, Element, page_elements

DOCUMENTS_PER_SITE, PAGES_PER_DOCUMENT = 70, 14
LONGEST_DOCUMENT, LAST_PAGE = 200, 60
SHORTEST_PARAGRAPH, SHORTEST_LIST = 60, 80
"""In characters."""
MAX_DOUBTFUL_SHARE = 0.4
MAX_LONG_HEADING_SHARE = 0.15
"""With more headings of over 150 characters, the author has tagged paragraphs as headings."""


def document_labels(path: Path) -> list[dict]:
    """No labels for a document without heading tags, or with tags that cannot be trusted."""
    pages = dict(_sampled_pages(path))
    headings = [element for elements in pages.values() for element in elements if element.role == HEADING]
    if not headings or sum(len(each.text) > 150 for each in headings) > MAX_LONG_HEADING_SHARE * len(headings):
        return []
    doubtful = _paragraphs_like_headings(pages)
    doubtful_count = sum(map(len, doubtful.values()))
    is_careless = doubtful_count > MAX_DOUBTFUL_SHARE * (doubtful_count + len(headings))
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return [
        {
            "sha256": digest,
            "page": number,
            "headings": [{"font": each.font, "bbox": each.bbox} for each in elements if each.role == HEADING],
            "body_fonts": _body_fonts(elements),
            "doubtful": [each.bbox for each in doubtful[number] if is_careless],
        }
        for number, elements in pages.items()
    ]


def _sampled_pages(path: Path) -> Iterator[tuple[int, list[Element]]]:
    """Stops early if the first five have no heading."""
    with pymupdf.open(path) as document:
        if document.needs_pass or not document.is_pdf or len(document) > LONGEST_DOCUMENT:
            return
        if document.xref_get_key(document.pdf_catalog(), "StructTreeRoot")[0] == "null":
            return
        indices = random.Random(0).sample(range(min(len(document), LAST_PAGE)), min(len(document), PAGES_PER_DOCUMENT))
        has_heading = False
        for count, index in enumerate(sorted(indices)):
            if count == 5 and not has_heading:
                return
            elements = page_elements(document[index])
            has_heading |= any(element.role == HEADING for element in elements)
            yield index + 1, elements


def _running_text(elements: list[Element]) -> list[Element]:
    return [element for element in elements if element.role in (PARAGRAPH, LIST_ITEM)]


def _body_fonts(elements: list[Element]) -> Counter[str]:
    """Characters by font, in the page's paragraphs or, on a slide, in its short bullets."""
    paragraphs = [each.characters for each in _running_text(elements) if len(each.text) >= SHORTEST_PARAGRAPH]
    bullets = sum((each.characters for each in elements if each.role == LIST_ITEM), Counter())
    return sum(paragraphs, Counter()) or (bullets if bullets.total() >= SHORTEST_LIST else Counter())


def _paragraphs_like_headings(pages: dict[int, list[Element]]) -> dict[int, list[Element]]:
    by_size: Counter[float] = Counter()
    for elements in pages.values():
        for element in _running_text(elements):
            by_size[element.size] += len(element.text) * (len(element.text) >= SHORTEST_PARAGRAPH)
    body_size = max(by_size, key=by_size.get, default=0)

    def is_prominent(element: Element) -> bool:
        is_short = len(element.text) < 80 and sum(map(str.isalpha, element.text)) > 3
        return is_short and (element.size > 1.1 * body_size or (element.is_bold and len(element.characters) == 1))

    return {number: list(filter(is_prominent, _running_text(elements))) for number, elements in pages.items()}


def _site_labels(site: Path) -> Iterator[list[dict]]:
    for path in sorted(site.rglob("*.pdf")):
        try:
            labels = document_labels(path)
        except pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase:
            continue
        if labels:
            yield labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    pymupdf.TOOLS.mupdf_display_errors(False)
    documents = {}
    for site in sorted(args.pdfs.iterdir()):
        documents |= {labels[0]["sha256"]: labels for labels in islice(_site_labels(site), DOCUMENTS_PER_SITE)}
    pages = [label for labels in documents.values() for label in labels]
    args.output.write_text("".join(json.dumps(label) + "\n" for label in pages))
    print(f"{len(documents)} documents, {len(pages)} pages, {sum(len(page['headings']) for page in pages)} headings")


if __name__ == "__main__":
    main()
