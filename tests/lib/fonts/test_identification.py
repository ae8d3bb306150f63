"""Which of the corpus's known faces a document's font is."""

from collections import defaultdict

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontmill.fonts.aliases import Aliases
from fontmill.fonts.identification import find_renames
from fontmill.fonts.known_faces import KnownFaces, character_indices, summarise_faces
from fontmill.fonts.renaming import RENAMES, rename_pairs
from fontmill.fonts.shapes import signatures_of, with_signatures
from tests.lib.fonts.built import open_faces


def known(*faces):
    """Each face is its id, the open face that gives its outlines, its documents and whether a program confirms it."""
    rows = [
        {"font_id": font_id, **glyph._asdict(), "vote_count": count, "is_confirmed": is_confirmed}
        for font_id, source, count, is_confirmed in faces
        for glyph in open_faces()[source]
    ]
    return KnownFaces(summarise_faces(with_signatures(pa.Table.from_pylist(rows))))


def new_ids(faces, *documents, letters="abdeghilmnorst"):
    """Each document has one font: its id, the source of its outlines, and whether its program confirms the id."""
    holders, fonts = defaultdict(list), []
    for slot, (font_id, source, is_confirmed) in enumerate(documents):
        fonts.append({"slot": slot, "pdf_name": font_id, "font_id": font_id, "is_confirmed": is_confirmed})
        for glyph in open_faces()[source]:
            if glyph.character in letters:
                holders[font_id, *glyph].append(slot)
    columns = [*zip(*holders, strict=True), list(holders.values())]
    votes = with_signatures(pa.table(columns, ["font_id", "character", "outline", "advance", "slots"]))
    fonts = pa.Table.from_pylist([font | {"named_by": "pdf_name"} for font in fonts])
    found = {row["slot"]: row["new_id"] for row in find_renames(fonts, votes, faces, Aliases()).to_pylist()}
    return [found.get(slot, document[0]) for slot, document in enumerate(documents)]


CORPUS = (
    ("Pier", "Ubuntu", 50, True),
    ("Pier-Bold", "Ubuntu-Bold", 40, True),
    ("Dock", "NotoSans", 9, False),
    ("Xyzzy", "Ubuntu", 1, False),
    ("Mole", "Ubuntu", 2, True),
    ("PierStd", "Ubuntu", 2, False),
    ("PierHebrew", "Ubuntu", 1, False),
)
CASES = {
    "a nameless font takes the most credible name": (("?0", "Ubuntu", False), "Pier"),
    "a nameless font that nothing matches stays so": (("?0", "SpaceMono", False), "?0"),
    "a name that no program confirms gives way": (("Xyzzy", "Ubuntu", False), "Pier"),
    "a confirmed typeface may share its letters": (("Mole", "Ubuntu", False), "Mole"),
    "so may a family for another script": (("PierHebrew", "Ubuntu", False), "PierHebrew"),
    "an edition keeps its id": (("PierStd", "Ubuntu", False), "PierStd"),
    "a false weight gives way, even if confirmed": (("Pier", "Ubuntu-Bold", True), "Pier-Bold"),
    "a substitute takes its own name": (("Dock", "Ubuntu-Bold", False), "Pier-Bold"),
    "an unknown weight is measured": (("Dock", "NotoSans-Bold", True), "Dock-Bold"),
}


@pytest.fixture(scope="module")
def faces():
    return known(*CORPUS)


@pytest.mark.parametrize("case", CASES)
def test_a_font_among_known_faces(case, faces):
    document, expected = CASES[case]

    assert new_ids(faces, document) == [expected]


def test_outlines_that_a_writer_has_rounded_otherwise_still_match(faces):
    glyphs = pa.Table.from_pylist([glyph._asdict() for glyph in open_faces()["Ubuntu-Bold"][:12]])
    matches = faces.matches(
        character_indices(glyphs["character"]), signatures_of(with_signatures(glyphs)) - [1, 0, 1, 1, 0]
    )

    assert [faces.ids[row] for row in matches] == ["Pier-Bold"]


def test_two_letters_are_too_few_to_name_a_font(faces):
    assert new_ids(faces, ("?0", "Ubuntu", False), letters="lo") == ["?0"]


@given(st.lists(st.sampled_from(list(CASES.values())), min_size=1, max_size=6))
def test_a_result_does_not_depend_on_the_other_documents_of_a_shard(faces, cases):
    documents, expected = zip(*cases, strict=True)

    assert new_ids(faces, *documents) == list(expected)


def test_a_document_that_loses_its_primary_pair_gets_another():
    rows = [(0, "?0", 30.0, True), (0, "?1", 12.0, False), (0, "Pier", 20.0, False), (1, "?1", 9.0, True)]
    pairs = pa.table(list(zip(*rows, strict=True)), ["slot", "header_font", "header_size_pt", "is_primary"])
    renamed = rename_pairs(pairs, pa.Table.from_pylist([{"slot": 0, "old_id": "?1", "new_id": "Dock"}], RENAMES))

    assert renamed.select(["header_font", "is_primary"]).to_pydict() == {
        "header_font": ["Dock", "Pier"],
        "is_primary": [False, True],
    }
