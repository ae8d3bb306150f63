"""`fontmill run --dry-run`: prints what would be fetched, parsed and trained, and about how long it would take."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fontmill.errors import FontmillError
from fontmill.lake.history import read_runs
from fontmill_jobs.cli.output import print_rows
from fontmill_jobs.corpus.sample import KEY as SAMPLE
from fontmill_jobs.dry_run import forecast
from fontmill_jobs.estimates import START_SECONDS, Estimates
from fontmill_jobs.run import Run
from fontmill_jobs.stage import Job


def print_forecast(run: Run, jobs: Sequence[Job]) -> None:
    runs = read_runs(run.lake)
    survey, datasets = forecast(run, jobs)
    estimates = Estimates(runs, survey, run.settings.crawl.delay_seconds)
    steps = [("crawl", estimates.crawling(), "; ".join(_crawled(survey.web)))] if survey.web else []
    if datasets[0].action == "build":
        found = "; ".join(f"{n:,} in {'the sample' if s.endswith(SAMPLE) else s}" for s, n in survey.found.items())
        parts = [f"{survey.new_files:,} of {survey.found.total():,} files ({found})"] * bool(survey.found)
        steps.append(
            ("parse", estimates.parsing(), ", and ".join(parts + ["what the crawl brings"] * bool(survey.web)))
        )
        if lost := "; ".join(f"{n:,} fewer files in {source}" for source, n in survey.lost.items()):
            steps.append(("lose", 0, f"{lost} than last time"))
        if survey.excluded:
            steps.append(("exclude", 0, f"{survey.excluded:,} of those files, and any copies of them"))
    for dataset, action, why in datasets:
        first_sentence = why.partition(". ")[0].rstrip(".")
        steps.append((f"{action} {dataset}", estimates.building(dataset) if action == "build" else 0, first_sentence))
    rows = [(step, _roughly(seconds) if seconds else "", detail) for step, seconds, detail in steps]
    print_rows(("would", "about", "detail"), rows)
    total = _roughly(START_SECONDS + sum(seconds for _, seconds, _ in steps))
    unknown = ", and more if the crawl finds much that is new" * bool(survey.web)
    print(f"\nThe run would take about {total} with its start{unknown}. Nothing was written to the lake.")
    if failures := [each.why for each in datasets if each.action == "fail"]:
        raise FontmillError("\n".join(failures))


def _crawled(web: dict[str, Counter[str]]) -> Iterator[str]:
    for source, hosts in web.items():
        yield f"{source} (URLs: {hosts.total():,}, hosts: {len(hosts):,})" if hosts else source


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"
