"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from fontmill.api import open_lake
from fontmill_jobs.steps import run_job

ROOT = Path(__file__).parents[1]


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/querying.md").read_text(), re.DOTALL)


@pytest.mark.usefixtures("with_features")
def test_the_queries_and_the_python_example(run, tmp_path, monkeypatch):
    run_job(run, "train_pairing")
    monkeypatch.chdir(tmp_path)
    assert len(examples("sql")) == 18
    queries = [query.replace("'InDesign'", "'Programming library'") for query in examples("sql")]  # the sample's
    assert [query for query in queries if not open_lake().sql(query).num_rows] == []
    names = {}
    exec(examples("python")[0], names)
    assert len(names["suggestions"]) == 3


def test_links_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
