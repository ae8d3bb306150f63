"""The shipped bundle answers on the first day, with no lake."""

import json
from io import BytesIO

import pytest
from fontTools.ttLib import TTFont

from fontmill.api import open_bundle
from fontmill.bundle.bundle import SHIPPED
from fontmill.encoder.weights import encoder_id, shipped_weights
from fontmill.model_card import CARD_FILE
from tests.lib.fonts.built import open_font


@pytest.fixture
def ask(fontmill):
    return lambda *arguments: json.loads(fontmill(*arguments, "--format", "json").out)


def fonts_in(rows):
    return [row["recommended_font"] for row in rows]


def test_it_is_small_has_a_card_and_learned_from_mined_pairs_with_todays_encoder():
    bundle = open_bundle()
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 10_000_000
    assert bundle.contents.encoder_id == encoder_id(shipped_weights())
    assert list(bundle.versions) == ["features", "pairing", "text"] and not bundle.is_sample
    assert bundle.version("pairing").manifest.settings["pairs"] is None and not bundle.text().info.voted_fonts
    assert all(bundle.version(model).file(CARD_FILE) for model in ("pairing", "text"))


def test_with_no_lake_a_header_gets_bodies_and_the_answer_says_where_it_is_from(fontmill, ask, tmp_path):
    assert "from fontmill's own bundle of open fonts" in fontmill("suggest", "--header", "Lobster").err
    rows = ask("suggest", "--header", "Lobster")
    catalogue = open_bundle().library().catalogue
    faces = [catalogue.rows[font] for font in fonts_in(rows)]
    assert len(set(catalogue.designs[faces])) == 10 and catalogue.is_offered[faces].all()
    assert set(catalogue.categories[faces]) <= {"sans", "serif", "slab"} and all(row["reason"] for row in rows)
    assert not (tmp_path / "lake").exists()


def test_an_empty_answer_in_csv_has_the_header_of_a_full_one(fontmill):
    full, empty = (fontmill("similar", font, "--same-widths", "--format", "csv").out for font in ("Arial", "Pacifico"))
    assert empty.splitlines() == full.splitlines()[:1]


@pytest.mark.parametrize(
    ("font", "replacement"),
    [("Arial", "Arimo"), ("Times New Roman Bold", "Tinos-Bold"), ("Calibri", "Carlito"), ("Courier New", "Cousine")],
)
def test_same_widths_finds_the_well_known_replacements(ask, font, replacement):
    assert replacement in fonts_in(ask("similar", font, "--same-widths"))


def test_a_font_file_finds_its_look_alikes_and_a_folder_draws_them(ask, tmp_path):
    (tmp_path / "fonts").mkdir()
    for code in ("figo", "notos", "spacemo"):
        (tmp_path / "fonts" / f"{code}.ttf").write_bytes(open_font(code))
    assert "FiraSans" in fonts_in(ask("similar", tmp_path / "fonts" / "figo.ttf", "--top", 3))
    drawn = ("--only", tmp_path / "fonts", "--specimen", tmp_path / "alike.svg", "--header-text", "<Zürich> & Co")
    assert fonts_in(ask("similar", "FiraGO", *drawn))[0] == "NotoSans"
    assert "<path" in (tmp_path / "alike.svg").read_text()


def test_the_widths_of_a_font_file_count_and_not_those_stored_under_its_name(ask, tmp_path):
    path, font = tmp_path / "Ubuntu.ttf", TTFont(BytesIO(open_font("ubuntu")))
    font.save(path)
    usual = ask("similar", "Lato", "--only", path)[0]["width_ratio"]
    font["hmtx"].metrics = {name: (round(0.95 * width), left) for name, (width, left) in font["hmtx"].metrics.items()}
    font.save(path)
    assert ask("similar", "Lato", "--only", path)[0]["width_ratio"] == pytest.approx(0.95 * usual, abs=0.002)


def test_rows_with_a_header_or_a_body_column_are_font_names(ask, fontmill, tmp_path):
    (tmp_path / "rows.csv").write_text("Header;Body\nLobster;\n;Lora\n")
    expected = fonts_in(ask("suggest", "--header", "Lobster")) + fonts_in(ask("suggest", "--body", "Lora"))
    assert fonts_in(ask("suggest", "--rows", tmp_path / "rows.csv")) == expected
    (tmp_path / "rows.csv").write_text("header\nLobster\nLobstr Nine\n")
    assert "data row 2" in fontmill("suggest", "--rows", tmp_path / "rows.csv", status=1).err
    (tmp_path / "rows.csv").write_text("Font\nLobster\n")
    assert "'header' or 'body'" in fontmill("suggest", "--rows", tmp_path / "rows.csv", status=1).err


@pytest.mark.usefixtures("with_format_1")
def test_a_font_that_the_lake_lacks_is_answered_by_the_bundle(fontmill):
    assert "The lake has no font 'Lobster'" in fontmill("suggest", "--header", "Lobster").err
    assert "own bundle" not in fontmill("suggest", "--header", "NimbusRoman-Bold").err
