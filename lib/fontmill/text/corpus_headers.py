"""The corpus's header texts and the catalogue's faces, as the catalogue ranker learns from them."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontmill.fonts.names import is_text_face
from fontmill.lake.version import Version
from fontmill.text.near_duplicates import group_near_duplicates

TABLES = ("header_body_pairs", "header_subheader_pairs")
HEADERS_PER_GROUP = 6
ROWS_PER_HEADER = 5
"""So many rows are read for each header that is kept: most are repeats, or a long document's."""


class CorpusHeaders(NamedTuple):
    texts: list[str]
    faces: NDArray[np.intp]
    groups: NDArray[np.intp]


def read_faces(features: Version) -> tuple[list[str], NDArray[np.float32]]:
    """The faces that can set a text, and their features."""
    table = features.table("font_features", ["font_id", "features"]).combine_chunks()
    ids = table["font_id"].to_pylist()
    kept = [row for row, font_id in enumerate(ids) if is_text_face(font_id)]
    if not kept:
        return [], np.zeros((0, 0), dtype=np.float32)
    vectors = table["features"].chunk(0).flatten().to_numpy().reshape(len(ids), -1)
    return [ids[row] for row in kept], vectors[kept]


def read_headers(corpus: Version, font_ids: list[str], limit: int) -> CorpusHeaders:
    """At most `limit` distinct headers in these faces, and no more than a few from one group of documents."""
    face_of = {font_id: row for row, font_id in enumerate(font_ids)}
    share = limit * ROWS_PER_HEADER / max(sum(corpus.manifest.rows[table] for table in TABLES), 1)
    # A document's id is a hash, so those below a bound are a fair sample of whole documents.
    bound = f"{int(share * 2**32):08x}" if share < 1 else "g"
    found: dict[tuple[str, str, int], str] = {}
    for table in TABLES:
        for batch in corpus.batches(table, ["document_id", "header_text", "header_font"]):
            for document, text, font in zip(*batch.to_pydict().values(), strict=True):
                wording = " ".join(re.findall(r"[^\W\d_]+", text.casefold())) if document < bound else ""
                if wording and font in face_of:
                    found.setdefault((document, wording, face_of[font]), text)
    if not found:
        return CorpusHeaders([], np.zeros(0, np.intp), np.zeros(0, np.intp))

    documents, items = _numbered([key[0] for key in found]), _numbered([key[1:] for key in found])
    groups = group_near_duplicates(documents, items)[documents]
    distinct = np.unique(np.column_stack([groups, items]), axis=0, return_index=True)[1]
    rows = np.random.default_rng(0).permutation(distinct)
    rows = rows[np.argsort(groups[rows], kind="stable")]
    place = np.arange(len(rows)) - np.searchsorted(groups[rows], groups[rows])
    # Every group's first header comes before any group's second.
    rows = rows[np.argsort(place, kind="stable")[: min(limit, (place < HEADERS_PER_GROUP).sum())]]
    texts, faces = list(found.values()), np.array([key[2] for key in found])
    return CorpusHeaders([texts[row] for row in rows], faces[rows], groups[rows])


def _numbered(keys: list) -> NDArray[np.intp]:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
