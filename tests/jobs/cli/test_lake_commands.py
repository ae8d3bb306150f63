import json
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

from fontmill_jobs.cli.main import COMMANDS


def test_help_imports_nothing_heavy():
    script = (
        "import sys, contextlib\nfrom fontmill_jobs.cli.main import main, COMMANDS\n"
        "for command in COMMANDS:\n  with contextlib.suppress(SystemExit): main([command, '--help'])\n"
        "print({'pyspark', 'torch', 'pandas', 'airflow', 'pymupdf', 'duckdb'} & set(sys.modules), file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == "set()\n"
    assert done.stdout.count("usage: fontmill") == len(COMMANDS)


def test_an_empty_lake_says_what_to_do(fontmill, tmp_path):
    for command in (["sql", "SELECT 1"], ["status"], ["path", "fonts"], ["prune"], ["compare", "corpus"]):
        assert "fontmill run" in fontmill(*command, status=1).err
    assert not (tmp_path / "lake").exists()


def test_a_source_that_does_not_exist_is_not_remembered(fontmill, tmp_path):
    assert "does not exist" in fontmill("run", tmp_path / "typo", status=1).err
    assert json.loads(fontmill("sources", "--format", "json").out) == []


def test_sources_can_be_removed_after_they_are_gone(fontmill, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my pdfs").mkdir()
    assert str(tmp_path / "my pdfs") in fontmill("sources", "add", "my pdfs").out
    (tmp_path / "my pdfs").rmdir()
    assert "my pdfs" not in fontmill("sources", "remove", "my pdfs/").out


@pytest.mark.usefixtures("with_corpus")
class TestWithACorpus:
    def test_duckdb_pandas_and_spark_read_a_table_directly(self, fontmill, run):
        folder = fontmill("path", "header_body_pairs").out.strip()
        [row] = json.loads(fontmill("sql", "SELECT count(*) n FROM Header_Body_Pairs", "--format", "json").out)
        assert row["n"] > 20
        assert len(pd.read_parquet(folder)) == run.spark.read.parquet(folder).count() == row["n"]
        assert duckdb.sql(f"SELECT count(*) FROM '{folder}/*.parquet'").fetchall() == [(row["n"],)]

    def test_tables_and_columns_are_listed_with_descriptions(self, fontmill):
        assert "One row per distinct file content" in fontmill("sql", "--tables").out
        assert "SHA-256" in fontmill("sql", "--describe", "documents").out

    @pytest.mark.parametrize(
        ("query", "message"),
        [("FROM font", "nearest is 'fonts'"), ("FROM pairing_scores", "fontmill train pairing"), ("SELEC", "syntax")],
    )
    def test_a_bad_query_gets_its_cause(self, fontmill, query, message):
        assert message in fontmill("sql", query, status=1).err

    def test_exports(self, fontmill, tmp_path):
        query = "SELECT font_id, '=é' AS text FROM fonts ORDER BY 1"
        fontmill("sql", query, "-o", tmp_path / "a.parquet")
        fontmill("sql", query, "-o", tmp_path / "a.csv")
        fontmill("sql", "SELECT error('no')", "-o", tmp_path / "a.csv", status=1)
        exact, guarded = pd.read_parquet(tmp_path / "a.parquet"), pd.read_csv(tmp_path / "a.csv")
        assert list(exact.font_id) == list(guarded.font_id)
        assert (exact.text[0], guarded.text[0]) == ("=é", "'=é")

    def test_a_repeated_column_name_loses_nothing(self, fontmill):
        assert json.loads(fontmill("sql", "SELECT 1 a, 2 a", "--format", "json").out) == [{"a": 1, "a_1": 2}]

    def test_status_gives_failures_by_reason(self, fontmill):
        out = fontmill("status").out
        assert all(word in out for word in ("latest", "damaged", "scanned"))


@pytest.mark.usefixtures("with_format_1")
def test_the_report_points_the_views_of_a_copied_lake_at_the_copy(fontmill, tmp_path):
    fontmill("report")
    assert f"'{tmp_path / 'lake/corpus'}/" in (tmp_path / "lake/views.sql").read_text()


@pytest.mark.usefixtures("with_format_1")
def test_a_current_report_is_found_in_a_lake_that_cannot_be_written(fontmill, tmp_path):
    path = fontmill("report").out
    # Permissions do not stop root, but no one can open a folder for writing.
    (tmp_path / "lake/.lock").unlink()
    (tmp_path / "lake/.lock").mkdir()
    assert fontmill("report")[-2:] == (path, "")
    (tmp_path / "lake/views.sql").write_text("-- of the lake at another path")
    stale = fontmill("report")
    assert stale.out == path
    assert "views are out of date" in stale.err


@pytest.mark.usefixtures("with_format_1")
def test_a_single_precision_number_is_written_without_noise(fontmill):
    assert fontmill("sql", "SELECT 11.04::FLOAT AS size", "--format", "csv").out == "size\n11.04\n"
