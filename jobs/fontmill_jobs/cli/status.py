"""`fontmill status`: shows the versions, what is stale or damaged, and which files failed."""

import argparse
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec

from fontmill.errors import FontmillError
from fontmill_jobs.cli.options import hours
from fontmill_jobs.cli.output import print_rows, printable
from fontmill_jobs.pipeline import TRAINING_JOBS
from fontmill_jobs.progress import duration
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from fontmill.api import Snapshot
    from fontmill.lake.version import Version
    from fontmill_jobs.health import DatasetHealth, Health

FAILURES = """
    SELECT *, count(*) AS files FROM (
        SELECT status, reason FROM documents WHERE status <> 'parsed'
        UNION ALL SELECT outcome, reason FROM locations WHERE outcome NOT IN ('read', 'page')
        UNION ALL SELECT 'font file', reason FROM font_files WHERE reason IS NOT NULL
    ) GROUP BY ALL ORDER BY files DESC, status, reason LIMIT 20
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "json"), default="table", type=str.lower)
    parser.add_argument("--check", action="store_true", help="exit with 3 if stale, and 4 if a job's last run failed")
    parser.add_argument(
        "--stale-after", type=hours, metavar="HOURS", help="the corpus is also stale if no rebuild began for this long"
    )
    parser.epilog = (
        "A version is stale when its inputs, or the logic of one of its stages, have changed since. "
        "--format json and --stale-after imply --check."
    )


def execute(args: argparse.Namespace, settings: Settings) -> int:
    from fontmill.api import Snapshot
    from fontmill.lake.lake import Lake
    from fontmill_jobs.health import EXIT_CODES, check_health

    lake = Lake(settings.lake)
    health = check_health(lake, settings.catalog.glue_database, args.stale_after)
    is_checked = args.check or args.format == "json" or args.stale_after is not None
    snapshot = Snapshot(lake, lake.published())
    if args.format == "json":
        print(json.dumps(msgspec.to_builtins(health), indent=2))
    else:
        _print_tables(snapshot, health)
    if damage := [_damage(name, found.damaged_files) for name, found in health.datasets.items() if found.damaged_files]:
        raise FontmillError("\n".join(damage))
    if health.state == "absent" or not (snapshot.versions or is_checked):
        raise FontmillError(f"Nothing is published in {lake.store.root}. Try `fontmill run`, or another --lake.")
    return EXIT_CODES[health.state] if is_checked else 0


def _print_tables(snapshot: Snapshot, health: Health) -> None:
    if rows := list(_rows(snapshot, health)):
        print_rows(("dataset", "version", "took", "state"), rows)
    for dataset, found in health.datasets.items():
        for warning in found.warnings:
            print(printable(f"Warning: {warning}"))
        if (run := found.last_run) and run.state == "failed":
            print(printable(f"The last run for the {dataset} failed in {run.step}. {run.reason}"))
            for check in run.failed_checks:
                print(printable(f"- {check}"))
    if health.glue_error:
        print(printable(f"Warning: {health.glue_error}"))
    if "corpus" in snapshot.versions and not health.datasets["corpus"].damaged_files:
        with snapshot.query(FAILURES) as failures:
            if files := failures.fetchall():
                print()
                print_rows(failures.columns, files)


def _rows(snapshot: Snapshot, health: Health) -> Iterator[tuple[str, str, str, str]]:
    from fontmill.lake.heartbeat import is_alive

    for dataset, found in health.datasets.items():
        drafts = {draft.id: "running" if is_alive(draft) else "killed" for draft in snapshot.lake.drafts(dataset)}
        yield from ((dataset, name, "", state) for name, state in drafts.items())
        if (run := found.last_run) and run.state in ("failed", "killed") and run.run_id not in drafts:
            yield dataset, run.run_id, duration(run.seconds), run.state
        for version in reversed(snapshot.lake.versions(dataset)):
            yield (
                dataset,
                version.id,
                duration(sum(version.manifest.seconds.values())),
                ", ".join(_state(version, found)),
            )


def _state(version: Version, latest: DatasetHealth) -> Iterator[str]:
    if version.manifest.is_sample:
        yield "sample"
    if latest.version == version.id:
        yield "latest (pinned)" if latest.is_pinned else "latest"
        if latest.damaged_files:
            yield "damaged"
        if latest.stale_reasons:
            yield f"stale: {'; '.join(latest.stale_reasons)}"


def _damage(dataset: str, files: list[str]) -> str:
    command = f"train {dataset}" if dataset in TRAINING_JOBS else "run"
    return f"Missing or damaged: {', '.join(files)}. `fontmill {command}` builds the {dataset} again."
