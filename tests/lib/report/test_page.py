import html
import json
import re
import subprocess
import sys
from base64 import b64decode
from collections import Counter
from pathlib import Path

import pytest

from fontmill.lake.lake import Lake
from fontmill.report import outlines, page
from fontmill.report.page import render, write_report
from tests.lib.report.lakes import CONTENTS, FONTS, HOME, PAIRS, carried, corpus, publish, publish_all

HEADINGS = {
    "corpus": "From files to pairs",
    "encoder": "The encoder",
    "features": "Features",
    "pairing": "Pairing: the first N",
    "text": "Votes and predictions",
    "readability": "Shapley values by age",
}


@pytest.fixture
def lake(tmp_path):
    return Lake(tmp_path / "lake")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return Path(write_report(publish_all(Lake(tmp_path_factory.mktemp("whole")))))


def words(markup):
    return " ".join(html.unescape(re.sub(r"<(style|script).*?</\1>|<[^>]+>", " ", markup, flags=re.S)).split())


def test_the_corpus_is_accounted_for(whole):
    text = words(whole.read_text())
    assert "Files listed 7 Read −1 unreadable Permission denied: '… 6" in text
    assert "Distinct documents −1 copies of another file 5 Parsed −1 damaged in … 4 With any pair 4" in text
    assert "Header faces 3 0 Body faces 2 0 Pairs 3 0" in text
    assert "As body Inter 66.7% Lora 33.3%" in text


def test_the_editions_of_a_face_are_ranked_as_one(lake):
    tables = corpus()
    for font in tables["fonts"]:
        font["canonical_font_id"] = "Inter" if font["font_id"] == "Lora" else font["font_id"]
    publish(lake, "corpus", tables)

    assert "As body Inter 100.0%" in words(Path(write_report(lake)).read_text())


def test_pairs_are_ordered_by_their_votes_and_publishers_are_counted_but_not_named(lake):
    tables = corpus()
    for number, document in enumerate(tables["documents"]):
        document["publisher"] = f"private-folder-{number % 3}"
    for pair, votes in zip(tables["pair_counts"], (0.5, 0.9, 0.1), strict=True):
        pair.update(vote_weight=votes, publisher_count=2)
    publish(lake, "corpus", tables)
    markup = render(lake)
    assert "8 pages from 3 publishers" in words(markup)
    assert "Inter-Bold over Inter 1 document of 2 publishers" in words(markup)
    assert "private-folder" not in markup + json.dumps(carried(markup, "index"))


def test_scores_stand_with_their_intervals(whole):
    text = words(whole.read_text())
    assert "Blend default 62.5 50.0–75.0" in text
    assert "Open Sans +3.1 −2.7 to +8.5" in text
    assert "8–17 years 18–60 years" in text
    assert "it beats popularity" in text
    assert "Sample" not in text


def test_no_path_is_on_the_page_or_in_its_data(whole):
    markup = whole.read_text()
    everything = words(markup) + re.sub(r"[\w+/=]{200,}", "", markup) + json.dumps(carried(markup, "index"))
    assert "source no. 1 holds files" in everything
    for secret in ("lovelace", "secret", "/home", str(whole.parent)):
        assert secret not in everything


def test_data_docs_are_linked_only_from_within_the_lake(whole):
    links = re.findall(r'href="([^"]+index.html)"', whole.read_text())
    assert [(whole.parent / link).read_text() for link in links] == ["Data Docs"] * len(CONTENTS)
    assert 'index.html"' not in render(Lake(whole.parent))


def test_a_face_gives_up_only_the_glyphs_of_its_specimen(whole):
    [index], [glyphs] = carried(whole.read_text(), "index"), carried(whole.read_text(), "specimens")
    held = dict.fromkeys(FONTS, "")
    for face, character in zip(glyphs["face"], glyphs["character"], strict=True):
        held[index["name"][face]] += character
    assert sorted(held["Lora"]) == sorted("Hamburgefonstiv")
    assert sorted(held["OpenSans"]) == sorted("STONEAID")
    assert held["Unembedded"] == ""


def test_the_budget_goes_to_the_most_used_faces_first(lake, monkeypatch):
    publish_all(lake, ["corpus"])
    monkeypatch.setattr(outlines, "BATCH_GLYPHS", 5)
    sizes = re.search(r'id="index">(.*?)<.*?id="specimens">(.*?)<', render(lake), re.S).groups()
    monkeypatch.setattr(page, "DATA_BYTES", (len(sizes[0]) + len(sizes[1]) // 2) * 3 // 4)
    counts = Counter(face for batch in carried(render(lake), "specimens") for face in batch["face"])
    assert counts[0] == 15
    assert counts[7] == outlines.FIRST_GLYPHS


def test_the_page_drops_outlines_to_keep_to_its_size(whole, monkeypatch):
    limit = whole.stat().st_size - 200
    monkeypatch.setattr(page, "PAGE_BYTES", limit)
    assert len(render(Lake(whole.parent), is_in_lake=True).encode()) <= limit


def test_too_large_an_index_keeps_the_most_used_faces(lake, monkeypatch):
    publish_all(lake, ["corpus", "features", "pairing"])
    monkeypatch.setattr(page, "MAX_FACES", 8)
    whole_index = b64decode(re.search('id="index">(.*?)<', render(lake))[1])
    monkeypatch.setattr(page, "INDEX_BYTES", len(whole_index) - 1)
    [index] = carried(render(lake), "index")
    assert 0 < len(index["name"]) < len(FONTS)
    assert set(index["name"]) <= {font for pair in PAIRS for font in pair}


@pytest.mark.parametrize("dataset", CONTENTS)
def test_any_dataset_can_stand_alone(lake, dataset):
    text = words(render(publish_all(lake, [dataset])))
    assert [heading for heading in HEADINGS.values() if heading in text] == [HEADINGS[dataset]]


def test_the_sample_is_marked_and_only_real_models_show_scores(lake):
    publish_all(lake, is_sample=True)
    publish_all(lake, ["readability"])
    text = words(render(lake))
    assert "From files to pairs Sample" in text
    assert "No scores are shown for pairing, text, encoder." in text
    assert "62.5" not in text
    assert "pairs best" not in text
    assert "it beats popularity" not in text
    assert "Open Sans +3.1" in text


def test_empty_lakes_and_empty_tables_give_a_page(lake):
    assert "No type yet" in render(lake)
    for dataset in CONTENTS:
        publish(lake, dataset)
    assert "1 of 3 expectations met" in words(render(lake))


def test_font_files_are_enough(lake):
    publish(lake, "corpus", {name: corpus()[name] for name in ("fonts", "glyphs")})
    assert "A catalogue of 8 faces" in words(render(lake))


def test_changes_and_stale_models_are_told(lake):
    publish(lake, "corpus", is_sample=True)
    first = publish(lake, "corpus", corpus(PAIRS[:3], FONTS[:5]), settings={"detect": {"pages": 1, "list": "a"}})
    publish(lake, "features", inputs=[first])
    assert "What changed" not in render(lake)
    publish(lake, "corpus", corpus(PAIRS, FONTS[:4] + FONTS[5:]), settings={"detect": {"pages": 2, "list": HOME}})
    text = words(render(lake))
    assert "Documents 4 +1 · 5 Faces 5 +3 −1 7 Distinct pairs 2 +1 · 3" in text
    assert "detect.pages went from 1 to 2. detect.list went from a to …" in text
    assert "not built from the latest corpus" in text


def test_a_lake_on_s3_gives_the_same_data(s3_bucket, whole):
    lake = Lake(f"{s3_bucket}/lake")
    publish(lake, "corpus", corpus(PAIRS[:1]))
    assert write_report(publish_all(lake)) == f"{s3_bucket}/lake/report.html"
    markup = lake.store.get("report.html").decode()
    assert carried(markup, "index") == carried(whole.read_text(), "index")
    assert "Documents 2 +3 · 5" in words(markup)
    assert s3_bucket.removeprefix("s3://") not in markup


def test_a_version_published_meanwhile_is_not_lost(lake, monkeypatch):
    def slow(*arguments, **options):
        markup = render(*arguments, **options)
        if not lake.latest("text"):
            publish_all(lake, ["text"])
        return markup

    monkeypatch.setattr(page, "render", slow)
    assert HEADINGS["text"] in Path(write_report(lake)).read_text()


def test_nothing_heavy_is_imported(whole):
    code = f"""
import sys
from fontmill.report.page import Lake, render
render(Lake({str(whole.parent)!r}))
print(*{{"torch", "pyspark", "pymupdf"}} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_the_page_is_made_again_only_for_other_versions(lake):
    publish_all(lake, ["corpus"])
    path = Path(write_report(lake))
    first = path.stat().st_mtime_ns
    write_report(lake)
    assert path.stat().st_mtime_ns == first
    publish_all(lake, ["corpus"])
    write_report(lake)
    assert lake.require("corpus").id in path.read_text()
