"""Large made-up inputs for the scale benchmark."""

import hashlib
import os
import zipfile
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fontmill.sample.documents import write_documents
from fontmill.sources.listing import expand
from fontmill_jobs.corpus.shards import FILES

PER_ARCHIVE = 2000
PAIRS_PER_DOCUMENT = 5
GLYPHS_PER_FONT = 14
COMMON_FONTS = 50


def write_small_pdfs(folder: Path, count: int) -> None:
    """Zip archives of distinct PDFs: the sample's, each copy with a comment of its own at the end."""
    originals = folder.parent / "originals"
    originals.mkdir()
    write_documents(originals, 200)
    files = [path.read_bytes() for path in sorted(originals.rglob("*.pdf"))]
    folder.mkdir()
    for start in range(0, count, PER_ARCHIVE):
        with zipfile.ZipFile(folder / f"{start}.zip", "w") as archive:
            for number in range(start, min(count, start + PER_ARCHIVE)):
                archive.writestr(f"{number}.pdf", files[number % len(files)] + b"\n%% %d\n" % number)


def write_parsed_corpus(folder: Path, shards, documents: int) -> None:
    """Archives that really are listed, and shards as if they had been parsed.

    Each document has five pairs and three fonts. Its header's font is shared with five others; its body's is
    one font in half of all documents, and otherwise one of fifty.
    """
    folder.mkdir()
    first = folder / "00000.zip"
    with zipfile.ZipFile(first, "w") as archive:
        for number in range(PER_ARCHIVE):
            archive.writestr(f"{number:04d}.pdf", str(number))
    members = list(expand(str(first), (".pdf",)))
    for number in range(documents // PER_ARCHIVE):
        path = folder / f"{number:05d}.zip"
        if number:
            os.link(first, path)
        uris = [member.uri.replace(str(first), str(path)) for member in members]
        shards.write(*_shard(number, uris, members))


def _shard(number, uris, members):
    random, slots = np.random.default_rng(number), np.arange(PER_ARCHIVE)
    rare = COMMON_FONTS * 2 + (number * PER_ARCHIVE + slots) // 6
    body = np.where(slots % 2, 0, random.integers(1, COMMON_FONTS, PER_ARCHIVE))
    used = np.stack([rare, body, COMMON_FONTS + random.integers(0, COMMON_FONTS, PER_ARCHIVE)], axis=1)
    pairs = PER_ARCHIVE * PAIRS_PER_DOCUMENT
    box = pa.array([[72.0, 72.0, 300.0, 90.0]]).take(np.zeros(pairs, int))
    body_pairs = {
        "page": np.tile(np.arange(1, PAIRS_PER_DOCUMENT + 1), PER_ARCHIVE),
        "header_font": _names(rare.repeat(PAIRS_PER_DOCUMENT)),
        "header_text": _joined("Heading of a section, number ", random.integers(0, 10**9, pairs)),
        "body_font": _names(body.repeat(PAIRS_PER_DOCUMENT)),
        **dict.fromkeys(("header_size_pt", "body_size_pt", "confidence"), random.random(pairs)),
        **dict.fromkeys(("header_box_pt", "body_box_pt"), box),
        **dict.fromkeys(("header_color", "body_color"), pa.repeat("#000000", pairs)),
        "body_leading_pt": np.full(pairs, 12.0),
        "body_characters_per_line": random.integers(40, 100, pairs),
    }
    fonts = {**dict.fromkeys(("pdf_name", "font_id"), _names(used.ravel())), "is_embedded": used.ravel() >= 0}
    fonts |= {
        "is_confirmed": used.ravel() % 3 > 0,
        "character_count": used.ravel(),
        "named_by": ["pdf_name"] * used.size,
    }
    columns = {
        "slot": slots,
        "uri": uris,
        "size": [member.size for member in members],
        "size_bytes": [member.size for member in members],
        "content_version": [member.content_version for member in members],
        "document_id": [hashlib.sha256(uri.encode()).hexdigest() for uri in uris],
        "status": ["parsed"] * PER_ARCHIVE,
        "page_count": [PAIRS_PER_DOCUMENT] * PER_ARCHIVE,
        "fonts": _nested("fonts", fonts, 3),
        "header_body_pairs": _nested("header_body_pairs", body_pairs, PAIRS_PER_DOCUMENT),
    }
    files = pa.table({field.name: columns.get(field.name, pa.nulls(PER_ARCHIVE, field.type)) for field in FILES})

    holders = pa.table({"font": used.ravel(), "slot": slots.repeat(3)}).group_by("font").aggregate([("slot", "list")])
    rows = np.arange(len(holders)).repeat(GLYPHS_PER_FONT)
    font, letter = holders["font"].to_numpy()[rows], np.tile(np.arange(GLYPHS_PER_FONT), len(holders))
    corner = (font * 7919 + letter * 104729) % 499
    curves = [_joined(f"Q{n} {2 * n} {3 * n} ", (corner * n) % 701) for n in range(10, 190, 10)]
    votes = {
        "font_id": _names(font),
        "character": pa.array(list(ascii_lowercase)).take(letter),
        "outline": pc.binary_join_element_wise(_joined("M0 ", corner), *curves, "Z", ""),
        "advance": corner + 300.0,
        "slots": holders["slot_list"].take(rows),
    }
    return files.cast(FILES), pa.table(votes)


def _joined(prefix, numbers):
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def _names(numbers):
    return _joined("Face", numbers)


def _nested(column, values, per_document):
    count = PER_ARCHIVE * per_document
    columns = {
        field.name: values.get(field.name, pa.nulls(count, field.type)) for field in FILES.field(column).type.value_type
    }
    rows = pa.table(columns).to_struct_array().combine_chunks()
    return pa.ListArray.from_arrays(np.arange(0, len(rows) + 1, per_document, dtype=np.int32), rows)
