"""A version holds exactly what its sources hold, however it came to be built."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import pymupdf_fonts

from fontmill.api import open_lake
from fontmill.lake.registry import read_registry
from fontmill_jobs.corpus.shards import PARSED
from fontmill_jobs.corpus.sources import add_sources
from fontmill_jobs.steps import run_job
from tests.jobs.corpus.lakes import ask, contents, digest, forecast, parses


def test_every_input_ends_in_a_row_and_a_copy_is_one_document(fontmill, tmp_path, pdfs):
    folder = tmp_path / "odd names"
    folder.mkdir()
    shutil.copy(pdfs[0], folder / "_first one.PDF")
    (folder / "empty.pdf").touch()
    (folder / "huge.pdf").write_bytes(bytes(3_000_000))
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.write(pdfs[0], "inner/copy.Pdf")
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/good.ttf").write_bytes(pymupdf_fonts.myfont("spacemo"))
    (tmp_path / "fonts/bad.ttf").write_text("no font")

    arguments = folder, folder / "empty.pdf", "--fonts", tmp_path / "fonts", "--set", "parse.max_file_mb=2"
    assert "bad.ttf" not in fontmill("run", *arguments, "--until", "corpus").err
    assert ask(
        fontmill, "SELECT status, count(*) FROM locations JOIN documents USING (document_id) GROUP BY 1 ORDER BY 1"
    ) == [("empty", 1), ("parsed", 2), ("too_large", 1)]
    assert ask(fontmill, "SELECT document_id FROM documents WHERE status = 'parsed'") == [(digest(pdfs[0]),)]
    assert ask(fontmill, "SELECT max(vote_count), (SELECT max(document_count) FROM pair_counts) FROM glyphs") == [
        (1, 1)
    ]
    assert ask(fontmill, "SELECT font_id, letter_count FROM fonts WHERE file_uri IS NOT NULL") == [("SpaceMono", 52)]
    assert ask(fontmill, "SELECT parse_filename(uri) FROM font_files WHERE reason IS NOT NULL") == [("bad.ttf",)]
    assert ask(fontmill, "SELECT licence FROM font_files ORDER BY uri") == [(None,), ("OFL",)]

    assert list(forecast(fontmill, "--until", "corpus")) == ["keep corpus"]
    assert forecast(fontmill, "--until", "corpus", "--retry-failed")["parse"].startswith("1 of ")
    fontmill("run", "--until", "corpus", "--retry-failed")
    assert ask(fontmill, "SELECT status FROM documents WHERE uri LIKE '%huge.pdf'") == [("not_pdf",)]
    assert parses(tmp_path / "lake") == 4 + 2 + 1


def test_a_rebuild_reads_only_changes_and_equals_a_fresh_build(make_run, source, pdfs, s3_bucket, fontmill):
    run = make_run()
    add_sources(run.lake, [str(source)])
    first = run_job(run, "rebuild_corpus")
    assert run_job(run, "rebuild_corpus").state == "unchanged"

    (source / pdfs[0].name).unlink()
    shutil.copy(pdfs[6], source / pdfs[1].name)
    shutil.copy(pdfs[7], source)
    assert forecast(fontmill, "--until", "corpus")["parse"].startswith("2 of 6 files")
    assert run_job(run, "rebuild_corpus").summary.metrics["parse.files"] == 2
    assert parses(run.settings.lake) == 6 + 2

    fresh = make_run({"lake": f"{s3_bucket}/lake"})
    add_sources(fresh.lake, [str(source)])
    run_job(fresh, "rebuild_corpus")
    assert contents(run.lake) == contents(fresh.lake)
    assert open_lake(fresh.settings.lake).sql("SELECT count(*) n FROM documents")["n"].to_pylist() == [6]

    old = f"SELECT count(*) n FROM documents WHERE document_id = '{digest(pdfs[0])}'"
    assert json.loads(fontmill("sql", old, "--version", first.version, "--format", "json").out) == [{"n": 1}]
    assert "glyphs" in fontmill("compare", "corpus").out
    fontmill("prune", "--keep", "1")
    assert len(run.lake.versions("corpus")) == 1
    (source / pdfs[2].name).touch()
    assert run_job(run, "rebuild_corpus").state == "unchanged"
    assert parses(run.settings.lake) == 6 + 2 + 1


def test_an_unmounted_source_does_not_publish_until_accepted(fontmill, run, source, pdfs, tmp_path):
    small = tmp_path / "small"
    small.mkdir()
    shutil.copy(pdfs[7], small)
    fontmill("run", source, small, "--until", "corpus")
    before = run.lake.require("corpus").id

    (small / pdfs[7].name).unlink()
    assert f"the source {small} holds files" in fontmill("run", "--until", "corpus", status=1).err
    small.rmdir()
    assert "cannot be read" in fontmill("run", "--until", "corpus", status=1).err
    assert run.lake.require("corpus").id == before

    fontmill("sources", "remove", small)
    for path in source.iterdir():
        path.unlink()
    assert "fallen suddenly" in fontmill("run", "--until", "corpus", status=1).err
    fontmill("run", "--until", "corpus", "--accept-change")
    assert ask(fontmill, "SELECT count(*) FROM documents") == [(0,)]


def test_too_many_failed_documents_stop_the_run(fontmill, run, source):
    for number in range(12):
        (source / f"error {number}.pdf").write_text(f"<html>error {number}</html>")
    error = fontmill("run", source, status=1).err
    assert all(part in error for part in ("could not be read or parsed", "not_pdf", "Data Docs"))
    assert run.lake.latest("corpus") is None
    assert f"The new source {source} is not remembered" in error
    assert read_registry(run.lake.store).documents == []


def test_a_mistyped_source_is_forgotten_and_the_others_stay(fontmill, run, source, s3_bucket):
    error = fontmill("run", source, f"{s3_bucket}x/pdfs", "--until", "corpus", status=1).err
    assert "is not remembered" in error
    assert read_registry(run.lake.store).documents == [str(source)]


def test_a_run_says_what_came_and_went_and_survives_damage(fontmill, run, source, pdfs, tmp_path, caplog):
    (source / "mount").mkdir()
    shutil.copy(pdfs[6], source / "mount")
    fontmill("run", source, "--until", "corpus")
    shutil.rmtree(source / "mount")
    shutil.copy(pdfs[7], source)
    for shard in (tmp_path / "lake" / PARSED).rglob("*.votes"):
        shard.write_bytes(shard.read_bytes()[:100])

    out = fontmill("run", "--until", "corpus").out
    assert f"came       1 document: 1 from {source}\n" in out
    assert f"went       1 document: 1 from {source}/mount\n" in out
    assert "Is it mounted?" in out
    assert ask(fontmill, "SELECT count(*) FROM documents WHERE status = 'parsed'") == [(7,)]
    assert "no document came or went" in fontmill("run", "--until", "corpus").out

    whole, part = contents(run.lake), Path(run.lake.require("corpus").uri("glyphs", "part-00000.parquet"))
    part.write_bytes(part.read_bytes()[:-20])
    assert str(part) in fontmill("status", status=1).err
    assert "corpus: published" in fontmill("run", "--until", "corpus").out
    assert str(part) in caplog.text
    assert contents(run.lake) == whole


def test_reread_and_force_read_files_whose_times_have_not_changed(fontmill, run, pdfs, tmp_path):
    size = max(pdfs[0].stat().st_size, pdfs[1].stat().st_size)

    def write(path, pdf):
        path.write_bytes(pdf.read_bytes().ljust(size))
        os.utime(path, (1, 1))

    write(first := tmp_path / "first.pdf", pdfs[0])
    fontmill("run", first, pdfs[2], "--until", "corpus")
    write(first, pdfs[1])
    assert "corpus: unchanged" in fontmill("run", "--until", "corpus").out
    assert "corpus: published" in fontmill("run", "--until", "corpus", "--reread", first).out
    assert {row[0] for row in ask(fontmill, "SELECT document_id FROM documents")} == {digest(first), digest(pdfs[2])}
    assert parses(run.settings.lake) == 2 + 1
    assert "corpus: published" in fontmill("run", "--until", "corpus", "--force").out
    assert parses(run.settings.lake) == 2 + 1 + 2
    assert "no source 'typo'" in fontmill("run", "--reread", "typo", status=1).err


def test_the_sample_serves_only_until_there_is_a_real_source(fontmill, run, pdfs):
    assert "SAMPLE" in fontmill("run", "--until", "features", "--set", "parse.sample_documents=12").out
    assert "build text" in forecast(fontmill) and "skip text" in forecast(fontmill, pdfs[0])
    out = fontmill("run", pdfs[0]).out
    assert "SAMPLE" not in out
    assert "pairing: skipped" in out
    assert ask(fontmill, "SELECT document_id FROM documents") == [(digest(pdfs[0]),)]
    assert not any(version.manifest.is_sample for version in run.lake.published().values())

    fontmill("sources", "remove", pdfs[0])
    assert "no source left" in fontmill("run", status=1).err


def test_only_a_change_of_thresholds_parses_again(make_run, pdfs):
    add_sources(make_run().lake, [str(pdfs[0])])
    for overrides in ({}, {"gate.max_shrink": 0.9, "pairing.top": 5}, {"detect.max_pages": 4321}):
        run_job(make_run(overrides), "rebuild_corpus")
    assert parses(make_run().settings.lake) == len(list(Path(make_run().settings.lake, PARSED).iterdir())) == 2


def test_a_lake_in_a_folder_of_the_users_own_leaves_their_files_alone(fontmill, tmp_path, pdfs):
    own = {"sample/a.pdf": pdfs[0].read_bytes(), "sample/b.pdf": pdfs[1].read_bytes()}
    own |= {".tmp/notes.txt": b"mine", "raw/crawl.warc": b"mine", "sample/out.txt": b"b.pdf"}
    for name, data in own.items():
        (tmp_path / "lake" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "lake" / name).write_bytes(data)
    (link := tmp_path / "current").symlink_to(tmp_path / "lake/sample")
    fontmill("run", link, "--exclude", link / "out.txt", "--until", "corpus")
    assert ask(fontmill, "SELECT document_id FROM documents") == [(digest(pdfs[0]),)]
    fontmill("prune", "--abandoned-after", "0", "--erase-excluded")
    assert {name: (tmp_path / "lake" / name).read_bytes() for name in own} == own


def test_a_corpus_is_the_same_in_one_partition_as_in_many(make_run, documents, tmp_path, monkeypatch):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/fira.ttf").write_bytes(pymupdf_fonts.myfont("figo"))
    built = []
    for few in (1000, 0):
        monkeypatch.setattr("fontmill_jobs.spark.session.FEW_DOCUMENTS", few)
        run = make_run({"lake": str(tmp_path / f"lake-{few}")})
        add_sources(run.lake, [str(documents)], [str(tmp_path / "fonts")])
        run_job(run, "rebuild_corpus")
        built.append(contents(run.lake))
    assert built[0] == built[1] and all(built[0].values())
