"""What a run leaves on the screen."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from fontmill.lake.lake import Lake
from fontmill.lake.version import Version
from fontmill_jobs.cli.output import printable
from fontmill_jobs.progress import duration
from fontmill_jobs.run import Outcome

SAMPLE_NOTICE = "SAMPLE: these results come from generated data, and say nothing about quality."


def print_summary(lake: Lake, outcomes: Sequence[Outcome], log: Path) -> None:
    """Refreshes the report too."""
    from fontmill.report.page import write_report

    for line in _lines(lake, outcomes, write_report(lake), log):
        print(printable(line))


def _lines(lake: Lake, outcomes: Sequence[Outcome], report: str, log: Path) -> Iterator[str]:
    is_sample = False
    for outcome in outcomes:
        version = lake.version(outcome.dataset, outcome.version) if outcome.version else None
        is_sample |= bool(version and version.manifest.is_sample)
        yield ""
        yield _headline(outcome, version)
        if version:
            yield from (f"  {line}" for line in version.manifest.notes.get("summary", []))
            yield from (f"  Warning: {check}" for check in version.manifest.checks if not check.passed)
    if is_sample:
        yield from ("", SAMPLE_NOTICE)
    option = "" if lake.store.root == str(Path("lake").resolve()) else f" --lake {shlex.quote(lake.store.root)}"
    yield ""
    yield f"Tables  {lake.store.root}"
    yield f"Report  {report}"
    yield f"Log     {log}"
    yield f"Next    fontmill sql --tables{option}"
    if pairing := lake.latest("pairing"):
        header = shlex.quote(pairing.manifest.notes["commonest_header"])
        yield f"        fontmill suggest --header {header}{option}"


def _headline(outcome: Outcome, version: Version | None) -> str:
    words = [f"{outcome.dataset}: {outcome.state}"]
    if version:
        words.append(version.id + " (sample)" * version.manifest.is_sample)
    if version and outcome.state != "unchanged":
        words.append(f"in {duration(sum(version.manifest.seconds.values()))}")
    return " ".join(words) + (f". {outcome.reason}" if outcome.reason and outcome.state != "failed" else "")
