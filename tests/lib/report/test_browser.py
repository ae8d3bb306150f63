import re
from pathlib import Path
from urllib.parse import quote

import pytest

from fontmill.lake.lake import Lake
from fontmill.report.page import write_report
from tests.lib.report.lakes import HOSTILE, open_report, outline, publish_all


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    return Path(write_report(publish_all(Lake(tmp_path_factory.mktemp("lake"))))).as_uri()


def test_search_finds_faces_as_people_type_them(page):
    for query, found in {
        "lora": ["Lora", "Lora-Bold"],
        "BOLD inter": ["Inter-Bold"],
        "Open Sans Regular": ["OpenSans"],
        "serif bold": ["Lora-Bold"],
        "(.*z": [],
    }.items():
        page.type("#search", query)
        assert page.texts("#results p") == found


def test_a_sheet_shows_what_is_known_of_the_face(page):
    page.type("#search", "lora bold")
    assert page.texts("#sheet h3") == ["Lora-Bold"]
    assert page.texts(".measure") == ["x-height8.5"]
    assert page.texts(".neighbours p")[:3] == ["Lora", "Inter", "Inter-Bold"]
    assert page.texts(".observed .soft") == ["2 documents"]
    assert sorted(page.texts(".source > :last-child")) == ["p. 2 of 0.pdf", "p. 2 of 1.pdf"]
    assert page.texts(".recommended .font") == ["OpenSans", "Inter"]
    assert page.texts(".reason") == ["<i>reason 1", "<i>reason 2"]
    page.evaluate("document.querySelector('.recommended .font').click()")
    assert page.texts("#sheet h3") == ["OpenSans"]


def test_outlines_arrive_as_they_are_in_the_lake(page):
    page.type("#search", "inter bold")
    drawn = page.evaluate("[...document.querySelectorAll('.specimen path')].map(path => path.getAttribute('d'))")
    tokens = re.compile(r"[A-Z]|-?\d+").findall
    expected = [outline("Inter-Bold", letter).replace("-12.4", "-12") for letter in "Hamburgefonstiv"]
    assert list(map(tokens, drawn)) == list(map(tokens, expected))


def test_a_face_that_lacks_letters_borrows_none(page):
    page.type("#search", "opensans")
    assert page.evaluate(
        "[...document.querySelectorAll('.specimen path')].every(p => /^M 4 /.test(p.getAttribute('d')))"
    )
    assert len(page.texts(".sorts path")) == 8
    page.type("#search", "unembedded")
    assert page.texts("#sheet path") == []
    assert "known by name alone" in page.texts("#sheet")[0]


def test_hostile_names_and_headers_stay_text(page, url):
    open_report(page, f"{url}#font={quote(HOSTILE)}")
    assert page.texts("#sheet h3") == [HOSTILE]
    assert HOSTILE in page.texts("#corpus .font")
    assert page.texts(".source q") == ["<b>Bold</b> &lt; …"]
    assert page.texts("img, .source b") == []
    assert page.evaluate("document.title") == "fontmill report"


def test_a_click_on_the_map_opens_that_face(page):
    page.type("#search", "inter bold")
    centre = """new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)).then(() => {
        ring.scrollIntoView({block: "center"});
        const box = ring.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2, scrollY];
    })"""
    x, y, scroll = page.evaluate(centre)
    page.type("#search", "lora")
    page.evaluate(f"scrollTo(0, {scroll})")
    page.click(x, y)
    assert page.texts("#sheet h3") == ["Inter-Bold"]


def test_the_models_section_opens_with_its_conclusions_and_explains_each_method(page):
    pairing, *_, reader = page.texts("#models .lede")
    assert pairing.startswith("Blend is the best")
    assert "40 headers" in pairing
    assert "no significant gain" in reader
    assert page.texts("#ranking > :first-child .overlap")[:3] == ["Shared", "6.2", "2.5"]
    meanings = page.texts("#ranking > :first-child .meaning")
    assert len(list(filter(None, meanings))) >= 8


def test_red_marks_warnings_and_nothing_else(page):
    red = page.evaluate(
        """const red = getComputedStyle(document.querySelector('.warning')).color;
        [...document.body.querySelectorAll('*')].filter(node => {
            const style = getComputedStyle(node);
            return [style.color, style.fill, style.stroke, style.backgroundColor].includes(red);
        }).map(node => node.textContent)"""
    )
    assert set(red) == {"Warning."}
    assert len(page.texts("#ranking > :first-child .gain")) == len(page.texts("#ranking > :first-child .badge")) == 1


def test_the_page_fits_a_phone(page, url):
    open_report(page, url, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_page_with_no_fonts_still_has_its_menus(page, tmp_path):
    open_report(page, Path(write_report(publish_all(Lake(tmp_path), ["pairing"]))).as_uri())
    hidden = "[...curves.children].map(panel => panel.hidden)"
    assert page.evaluate(hidden) == [False, True]
    page.evaluate("Object.assign(curves.previousElementSibling, {selectedIndex: 1}).dispatchEvent(new Event('change'))")
    assert page.evaluate(hidden) == [True, False]
