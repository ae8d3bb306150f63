"""`run --dry-run`. The tests of a rebuild also hold it against real runs."""

import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest

from fontmill.lake.history import RunRecord
from fontmill.lake.manifest import encode
from fontmill_jobs.corpus.survey import Survey
from fontmill_jobs.estimates import Estimates
from tests.jobs.corpus.lakes import forecast
from tests.lib.crawl.web import Site


@pytest.mark.usefixtures("with_features")
def test_it_follows_a_change_through_the_jobs_and_writes_nothing(fontmill, run, documents, tmp_path):
    before = list(run.lake.store.list())
    assert list(forecast(fontmill)) == [
        "keep corpus",
        "keep features",
        "build pairing",
        "skip text",
        "skip readability",
    ]

    (more := tmp_path / "more").mkdir()
    shutil.copy(next(documents.rglob("*.pdf")), more)
    found = forecast(fontmill, more, "--until", "features")
    assert found["parse"].startswith("1 of ") and f"1 in {more}" in found["parse"]
    assert found["build features"] == "it follows the corpus"
    parsed, _, listed, *_ = forecast(fontmill, "--set", "detect.max_pages=7")["parse"].split()
    assert parsed == listed

    refused = fontmill("run", "--dry-run", "--set", f"readability.data={tmp_path / 'typo'}", status=1)
    assert "fail readability" in refused.out and "typo" in refused.err
    assert list(run.lake.store.list()) == before


@pytest.mark.usefixtures("with_corpus")
def test_it_says_what_would_be_lost_or_excluded(fontmill, run, documents, tmp_path):
    corpus = run.lake.require("corpus")
    corpus.manifest.facts["files"][str(documents)] += 7
    run.lake.store.put(corpus.key("manifest.json"), encode(corpus.manifest))
    (tmp_path / "withdrawn.txt").write_text(str(documents / "scan.pdf"))
    found = forecast(fontmill, "--exclude", tmp_path / "withdrawn.txt", "--until", "corpus")
    assert found["lose"].startswith(f"7 fewer files in {documents}") and found["exclude"].startswith("1 of those")


def test_it_asks_nothing_of_the_web_and_makes_no_lake(fontmill, tmp_path):
    with closing(Site("127.0.0.1")) as site:
        (tmp_path / "urls.txt").write_text("".join(f"{site.url}/{number}.pdf\n" for number in range(600)))
        out = fontmill("run", "--dry-run", tmp_path / "urls.txt", f"{site.url}/").out
    assert "10 min" in out and "(URLs: 600, hosts: 1)" in out
    assert site.paths == []
    assert not (tmp_path / "lake").exists()


def test_estimates_follow_the_lakes_own_runs():
    def estimates(slowness):
        last = RunRecord("a", "corpus", datetime.now(UTC), "published", row_counts={"documents": 1000})
        last.stage_seconds, last.metrics = {"parse": 50 * slowness, "assemble": 20 * slowness}, {"parse.megabytes": 500}
        survey = Survey(new_weight=100e6)
        survey.found["pdfs"] = 1000
        found = Estimates([last], survey, delay_seconds=1)
        return found.parsing(), found.building("corpus")

    assert [estimates(1), estimates(3)] == [pytest.approx((10, 20)), pytest.approx((30, 60))]
