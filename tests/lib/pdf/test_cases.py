"""Each file in tests/cases stands for a kind of PDF that trips text extractors."""

import json
from pathlib import Path

import msgspec
import pyarrow as pa
import pytest

from fontmill.fonts.names import font_id
from fontmill.pdf.document import parse_pdf
from fontmill.pdf.settings import DetectSettings

CASES = Path(__file__).parents[2] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def parse(name):
    return parse_pdf((CASES / name).read_bytes(), DetectSettings())


def ids(names):
    return [tuple(map(font_id, names))] if names else []


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_a_case_gives_its_expected_result(case):
    parsed = parse(case["file"])

    assert parsed.status == case["status"]
    assert (parsed.reason is None) == (parsed.status == "parsed")
    assert [(pair.header_font, pair.body_font) for pair in parsed.header_body_pairs] == ids(case["header_body"])
    subheaders = [(pair.header_font, pair.subheader_font) for pair in parsed.header_subheader_pairs]
    assert subheaders == ids(case["header_sub"])


def test_a_result_does_not_depend_on_what_was_parsed_before():
    names = [case["file"] for case in EXPECTED]

    assert [parse(name) for name in names] == [parse(name) for name in reversed(names)][::-1]


def test_ligatures_and_a_lone_surrogate_become_text_that_arrow_takes():
    pairs = msgspec.to_builtins(parse("ligatures_surrogate.pdf").header_body_pairs)

    assert pa.Table.from_pylist(pairs)["header_text"][0].as_py().startswith("Office files on the tides")


def test_a_wrapped_header_is_one_text():
    (pair,) = parse("wrapped_header.pdf").header_body_pairs

    assert pair.header_box_pt[3] - pair.header_box_pt[1] > 2 * pair.header_size_pt


def test_names_are_whole_and_made_up_ones_are_resolved():
    assert [font.pdf_name for font in parse("long_font_names.pdf").fonts] == [
        f"HarbourLedgerDisplayCondensed-{style}" for style in ("ExtraBold", "Italic", "Regular")
    ]
    assert {font.pdf_name: font.font_id for font in parse("anonymous_names_no_cmap.pdf").fonts} == {
        "CIDFont+F1": "DejaVuSans-Bold",
        "CIDFont+F2": "DejaVuSerif-Italic",
        "CIDFont+F3": "DejaVuSerif",
    }


def test_a_font_that_is_not_embedded_gives_no_glyphs():
    parsed = parse("comma_style_names.pdf")

    assert [font.is_embedded for font in parsed.fonts] == [False] * 3
    assert parsed.faces == {}


def test_languages():
    assert [parse(name).language for name in ("plain.pdf", "cyrillic.pdf", "blank_page.pdf")] == ["en", "ru", None]
