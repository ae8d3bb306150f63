"""CPU time a page, beside the usual recipe and the floor: `python -m benchmarks.parse FOLDER [--every N]`.

The ways of reading a page take turns on each document, in one process. It needs pdf_oxide.
"""

import argparse
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from benchmarks.recipe import recipe_pairs
from fontmill.pdf.document import parse_pdf
from fontmill.pdf.settings import DetectSettings


def floor(data: bytes) -> None:
    """Every page, through a device that does nothing."""
    device, identity, cookie = mupdf.FzDevice2(), mupdf.FzMatrix(), mupdf.FzCookie()
    with pymupdf.open(stream=data) as document:
        for page in document:
            mupdf.fz_run_page(page.this, device, identity, cookie)


def oxide(data: bytes) -> None:
    from pdf_oxide import PdfDocument

    document = PdfDocument.from_bytes(data)
    for page in range(document.page_count()):
        document.extract_spans(page)


def measure(paths: list[Path]) -> None:
    ways = {
        "floor": floor,
        "pdf_oxide": oxide,
        "fontmill": lambda data: parse_pdf(data, DetectSettings()),
        "recipe without images": lambda data: recipe_pairs(data, False),
        "recipe": recipe_pairs,
    }
    pymupdf.TOOLS.mupdf_display_errors(False)
    totals, pages = Counter(), 0
    for path in paths:
        data, seconds = path.read_bytes(), {}
        with suppress(RuntimeError, ValueError, OSError, mupdf.FzErrorBase):  # a file that one can't read is out
            for name, read in ways.items():
                started = time.process_time()
                read(data)
                seconds[name] = time.process_time() - started
            totals.update(seconds)
            pages += pymupdf.open(stream=data).page_count
    for name, seconds in totals.items():
        print(f"{name}: {1000 * seconds / pages:.2f} CPU ms a page of {pages:,}, {seconds / totals['floor']:.2f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    args = parser.parse_args()
    measure(sorted(args.folder.rglob("*.pdf"))[:: args.every])
