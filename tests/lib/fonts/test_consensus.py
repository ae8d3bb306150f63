import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from fontmill.fonts.consensus import outline_consensus
from fontmill.fonts.shapes import with_signatures

SCHEMA = pa.schema(
    {"font_id": pa.string(), "character": pa.string(), "outline": pa.string()}
    | {"advance": pa.float32(), "vote_count": pa.int64(), "first_document": pa.string()}
)


def box(character, design=0):
    return f"M10 0L{300 + ord(character) + 50 * design} 0V500L10 {600 + 50 * design}Z"


def rows(characters, count, document, design=0, font_id="Tide"):
    return [(font_id, each, box(each, design), 500.0, count, document) for each in characters]


def table(votes):
    return with_signatures(pa.Table.from_pylist([dict(zip(SCHEMA.names, row, strict=True)) for row in votes], SCHEMA))


def outlines(agreed):
    return {row["character"]: row["outline"] for row in agreed.to_pylist()}


def conflicts(agreed):
    return {row["font_id"]: row["has_conflicting_outlines"] for row in agreed.to_pylist()}


def test_the_majority_wins_and_a_name_with_two_designs_is_flagged():
    votes = rows("abcd", 5, "d1") + rows("abcd", 2, "d0", design=1) + rows("abcd", 3, "d1", font_id="Pier")
    agreed = outline_consensus(table(votes))

    assert outlines(agreed) == {each: box(each) for each in "abcd"}
    assert conflicts(agreed) == {"Tide": True, "Pier": False}


def test_one_odd_glyph_is_no_second_design():
    assert conflicts(outline_consensus(table(rows("abcdef", 3, "d1") + rows("a", 1, "d2", design=1)))) == {
        "Tide": False
    }


def test_spellings_of_one_design_pool_their_votes():
    respelled = [("Tide", "a", "M11 600L10 0L398 0L397 500Z", 500.0, 2, "d2")]
    agreed = outline_consensus(table(rows("a", 2, "d1") + respelled + rows("a", 3, "d0", design=1)))

    assert outlines(agreed) == {"a": box("a")}


def test_a_mislabelled_subset_loses_even_the_letters_that_only_it_has():
    agreed = outline_consensus(table(rows("abcd", 2, "d1") + rows("abcdxyz", 1, "d0", design=1)))

    assert outlines(agreed) == {each: box(each) for each in "abcd"}


def test_a_tie_goes_to_one_document_for_the_whole_face():
    agreed = outline_consensus(table(rows("abcdx", 1, "d1") + rows("abcdy", 1, "d0", design=1)))

    assert outlines(agreed) == {each: box(each, 1) for each in "abcdy"}


def test_a_glyph_under_the_wrong_letter_is_dropped_but_a_capital_may_serve_as_lower_case():
    borrowed = [("Tide", "z", box("A"), 500.0, 1, "d2"), ("Tide", "a", box("A"), 500.0, 1, "d3")]

    assert set(outlines(outline_consensus(table(rows("A", 4, "d1") + borrowed)))) == {"A", "a"}


def test_no_votes():
    assert outline_consensus(table([])).column_names[-1] == "has_conflicting_outlines"


VOTES = st.dictionaries(
    st.tuples(st.sampled_from(["Tide", "Pier"]), st.sampled_from("abcd"), st.integers(0, 2)),
    st.tuples(st.integers(1, 3), st.sampled_from(["d1", "d2", "d3"])),
    min_size=1,
)


@given(VOTES, st.randoms())
def test_neither_order_nor_other_faces_change_a_result(drawn, random):
    votes = [rows(each, *vote, design, face)[0] for (face, each, design), vote in drawn.items()]
    apart = [outline_consensus(table([row for row in votes if row[0] == face])) for face in ("Pier", "Tide")]
    random.shuffle(votes)

    assert outline_consensus(table(votes)).equals(pa.concat_tables(apart))
