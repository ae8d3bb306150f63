import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pyarrow.parquet as pq
import pytest

from fontmill.api import open_bundle, open_lake
from fontmill.bundle import terms
from fontmill.bundle.export import SCRATCH_PREFIX, export
from fontmill.errors import FontmillError
from fontmill.readability.recommender import Reader

LICENSED = "Lato, Lora, Merriweather, Nunito, Karla, Bitter, Cabin, Oswald, Lobster"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "fonts"
    export(open_bundle(), folder, only=LICENSED, top=5, compact=True)
    return folder


def test_every_face_has_a_full_list_of_the_licensed_fonts_in_parquet_json_and_the_bundle(exported):
    table = pq.read_table(exported / "pair_recommendations.parquet")
    assert json.loads((exported / "pair_recommendations.json").read_bytes()) == table.to_pylist()
    families = {font.partition("-")[0] for font in table["recommended_font"].unique().to_pylist()}
    assert families <= set(LICENSED.split(", "))
    lists = table.group_by(["task", "direction", "query_font"]).aggregate([("rank", "count")])
    bundle = open_bundle(exported)
    assert set(lists["rank_count"].to_pylist()) == {5}
    assert len(lists) == 4 * len(bundle.library().catalogue)

    asked = [("task", "=", "header_body"), ("direction", "=", "header_to_partner"), ("query_font", "=", "Arial-Bold")]
    listed = pq.read_table(exported / "pair_recommendations.parquet", filters=asked)["recommended_font"].to_pylist()
    assert listed == [each.recommended_font for each in bundle.pairing().suggest("Arial Bold", top=5)]


def test_the_wheel_answers_with_only_the_libraries_that_it_requires(exported, tmp_path):
    (wheel,) = exported.glob("*.whl")
    ZipFile(wheel).extractall(tmp_path / "site")
    (metadata,) = (tmp_path / "site").glob("*.dist-info/METADATA")
    assert not any(name in metadata.read_text().lower() for name in ("spark", "torch", "mupdf"))
    script = """
import sys
sys.modules.update(dict.fromkeys("pyspark torch pymupdf pandas duckdb boto3 fontTools sklearn lightgbm".split()))
sys.path.insert(0, "site")
import fontmill.api
assert "/site/" in fontmill.api.__file__
bundle = fontmill.api.open_bundle(sys.argv[1])
assert bundle.pairing().suggest("Lobster", category="serif")[0].reason and bundle.similar("Lora", only="Bitter, Lato")
assert bundle.text().info.has_themes
import fontmill.readability.recommender
"""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([sys.executable, "-c", script, exported], check=True, cwd=tmp_path, env=environment)


@pytest.mark.usefixtures("with_format_1")
def test_an_export_answers_as_its_lake_does_and_holds_nothing_private(fontmill, run, tmp_path):
    assert "Models: pairing, text, readability" in fontmill("export", tmp_path / "out").out
    lake, bundle = open_lake(run.settings.lake), open_bundle(tmp_path / "out")
    lists = [
        {s.recommended_font: s.score for s in each.pairing().suggest("NimbusRoman-Bold")} for each in (lake, bundle)
    ]
    assert list(lists[0]) == list(lists[1]) and lists[0] == pytest.approx(lists[1], abs=1e-5)
    assert bundle.text().headers(["Summer"]) == lake.text().headers(["Summer"])
    assert bundle.readability().study_fonts(Reader(60)) == lake.readability().study_fonts(Reader(60))

    held = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())
    outline = lake.table("glyphs")["outline"][0].as_py()
    private = [outline, str(tmp_path), *lake.versions["corpus"].manifest.facts["sources"]]
    private += lake.table("documents")["document_id"].to_pylist()
    assert [each for each in private if each.encode() in held] == []
    assert (tmp_path / "out/bundle/TERMS.md").read_text().count("that its trainer supplied") == 2


@pytest.mark.usefixtures("with_format_1")
def test_a_model_of_the_public_study_carries_its_licence(fontmill, run, tmp_path, monkeypatch):
    assert "commercial" not in fontmill("export", tmp_path / "out").err
    monkeypatch.setattr(terms, "STUDY_FONTS", set(open_lake(run.settings.lake).readability().models.fonts))
    assert "not for commercial use" in fontmill("export", tmp_path / "out").err
    assert "Adobe Research License" in (tmp_path / "out/bundle/TERMS.md").read_text()


@pytest.mark.usefixtures("with_format_1")
def test_an_export_replaces_only_an_earlier_export_and_only_once_it_is_whole(fontmill, tmp_path):
    out = tmp_path / "out"
    fontmill("export", out, "--top", 1)
    before = (out / "pair_recommendations.json").read_bytes()
    assert "nearest names" in fontmill("export", out, "--only", "Nimbus Sanz Nine", status=1).err
    assert (out / "pair_recommendations.json").read_bytes() == before
    fontmill("export", out, "--top", 2)
    assert len((out / "pair_recommendations.json").read_bytes()) > len(before)
    for name in ("notes.txt", "pair_recommendations.reviewed.xlsx", "bundle/LICENSES.txt"):
        (out / name).write_text("mine")
        assert f"holds {name}" in fontmill("export", out, status=1).err
        (out / name).unlink()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lake", "out"]


def test_an_export_writes_nothing_beside_its_folder_and_clears_what_a_killed_one_left(tmp_path):
    left = tmp_path / "volume" / f"{SCRATCH_PREFIX}1" / "new"
    left.mkdir(parents=True)
    (left / "README.md").write_text("half")
    (tmp_path / "volume/lost+found").mkdir()
    os.utime(tmp_path, ns=(0, 0))
    export(open_bundle(), tmp_path / "volume", only=LICENSED, top=1, compact=True)
    assert tmp_path.stat().st_mtime_ns == 0
    assert not left.parent.exists() and (tmp_path / "volume/lost+found").exists()


def test_a_bundle_that_is_missing_newer_or_damaged_is_refused_with_the_cause(tmp_path):
    with pytest.raises(FontmillError, match="holds no bundle"):
        open_bundle(tmp_path)
    for content, cause in (('{"format_version": 99}', "A newer fontmill"), ("{", "is damaged")):
        (tmp_path / "bundle.json").write_text(content)
        with pytest.raises(FontmillError, match=cause):
            open_bundle(tmp_path)
