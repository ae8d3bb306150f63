"""Each file in tests/cases-2 names its fonts in a way that misleads."""

import json
from io import BytesIO
from pathlib import Path

import pymupdf
import pytest
from fontTools.ttLib import TTFont

from fontmill.fonts.files import read_faces
from fontmill.fonts.names import describe
from fontmill.fonts.stems import measure_stems
from fontmill.pdf.document import parse_pdf
from fontmill.pdf.settings import DetectSettings

CASES = Path(__file__).parents[2] / "cases-2"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def parse(name):
    return parse_pdf((CASES / name).read_bytes(), DetectSettings())


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_a_case_gives_its_faces_with_upright_outlines_of_their_own(case):
    parsed = parse(case["file"])
    (pair,) = parsed.header_body_pairs
    header, body = (measure_stems(parsed.faces[font_id]) for font_id in case["header_body"])

    assert [pair.header_font, pair.body_font] == case["header_body"]
    assert pair.header_text == case.get("header_text", pair.header_text)
    assert min(map(len, parsed.faces.values())) >= 10
    assert header.width > 1.15 * body.width
    assert (header.is_slanted, body.is_slanted) == (False, False)


def test_each_font_says_how_it_was_named():
    def named_by(name):
        return {font.font_id: font.named_by for font in parse(name).fonts}

    assert named_by("word_embed_sub.pdf") == {"Lato-Bold": "program", "Lora": "program"}
    assert named_by("chromium_variable.pdf") == {"Montserrat-Bold": "descriptor", "SourceSerif4": "pdf_name"}


def test_a_font_has_its_character_count_foundry_and_rights():
    font = parse("control.pdf").fonts[0]

    assert (font.font_id, font.foundry, font.embedding_rights) == ("Lato-Bold", "tyPoland", "installable")
    assert font.character_count == len("RepairingtheNorthQuay")


@pytest.mark.parametrize(("counts", "rights"), [((1, 3), "editable"), ((3, 1), "preview_and_print")])
def test_where_two_programs_of_one_name_disagree_the_more_used_one_speaks(counts, rights):
    document = pymupdf.open()
    page = document.new_page()
    for fs_type, count in zip((4, 8), counts, strict=True):
        font, file = TTFont(BytesIO(pymupdf.Font("ubuntu").buffer)), BytesIO()
        font["OS/2"].fsType = fs_type
        font.save(file)
        page.insert_font(f"F{fs_type}", fontbuffer=file.getvalue())
        page.insert_text((72, 30 * fs_type), "The north quay " * count, fontname=f"F{fs_type}")
    [found] = parse_pdf(document.tobytes(), DetectSettings()).fonts

    assert found.embedding_rights == rights


def test_the_files_of_a_web_font_are_one_face():
    files = [read_faces(path.read_bytes()) for path in (CASES / "web_font_subsets").iterdir()]

    assert {font_id for faces in files for font_id in faces} == {"Saira-Bold"}


@pytest.mark.parametrize("name", ["Montserrat-Thin", "Montserrat-Regular"])
def test_stems_give_the_weight_that_an_older_browser_does_not_record(name):
    document = pymupdf.open(CASES / "chromium_variable.pdf")
    descriptor = int(document.xref_get_key(document[0].get_fonts()[0][0], "FontDescriptor")[1].split()[0])
    document.xref_set_key(descriptor, "FontWeight", "null")
    document.xref_set_key(descriptor, "FontName", f"/{name}")
    font = parse_pdf(document.tobytes(), DetectSettings()).fonts[0]

    assert (font.named_by, describe(font.font_id)) == ("stems", ("Montserrat", pytest.approx(700, abs=100), False))
