"""Reads and writes the table `runs`, which has one small Parquet file for each month."""

import io
import logging
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Self

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from fontmill.lake.heartbeat import is_alive
from fontmill.lake.lake import Lake
from fontmill.lake.manifest import Manifest
from fontmill.lake.store import Store
from fontmill_schemas.datasets import DATASETS
from fontmill_schemas.runs import RUNS

log = logging.getLogger(__name__)


class RunRecord(msgspec.Struct):
    """A row of `runs`."""

    run_id: str
    dataset: str
    started_at: datetime
    state: str = "running"
    step: str | None = None
    reason: str | None = None
    version: str | None = None
    is_sample: bool = False
    seconds: float = 0.0
    stage_seconds: dict[str, float] = {}
    row_counts: dict[str, int] = {}
    metrics: dict[str, float] = {}
    checks_passed: int = 0
    warned_checks: list[str] = []
    failed_checks: list[str] = []

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        """Without the checks' advice and example rows, which may name a document that must later be erased."""
        unmet = [(f"{c.table}: {c.statement}", c.is_failure) for c in manifest.checks if c.passed is False]
        return cls(
            manifest.version,
            manifest.dataset,
            manifest.started_at,
            is_sample=manifest.is_sample,
            stage_seconds=manifest.seconds,
            row_counts=manifest.rows,
            metrics=manifest.metrics,
            checks_passed=sum(bool(check.passed) for check in manifest.checks),
            warned_checks=[text for text, is_failure in unmet if not is_failure],
            failed_checks=[text for text, is_failure in unmet if is_failure],
        )

    @property
    def key(self) -> tuple[str, str]:
        return self.dataset, self.run_id

    @property
    def has_built(self) -> bool:
        return self.state in ("published", "held")


def save_run(store: Store, row: RunRecord, merge: Callable[[RunRecord, RunRecord], RunRecord]) -> None:
    """Stores the row. If the run has one already, `merge(earlier, row)` takes its place."""
    key = f"{RUNS.name}/{row.started_at:%Y-%m}.parquet"

    def rewrite(data: bytes | None) -> bytes:
        rows = {each.key: each for each in _decode(data, store.uri(key))}
        rows[row.key] = merge(rows[row.key], row) if row.key in rows else row
        pq.write_table(to_table(list(rows.values())), file := io.BytesIO(), compression="zstd")
        return file.getvalue()

    store.update(key, rewrite)


def read_runs(lake: Lake) -> list[RunRecord]:
    """Oldest first, and with the rows that `complete_runs` would store."""
    rows = _stored(lake.store)
    return sorted((rows | _unrecorded(lake, rows)).values(), key=lambda row: row.started_at)


def complete_runs(lake: Lake) -> None:
    """Stores what only the versions and drafts can tell. Call it before any of those is deleted."""
    for row in _unrecorded(lake, _stored(lake.store)).values():
        # A run that has ended meanwhile knows better.
        save_run(lake.store, row, lambda now, row: row if now.state == "running" or row.has_built else now)


def to_table(rows: list[RunRecord]) -> pa.Table:
    return pa.Table.from_pylist([msgspec.structs.asdict(row) for row in rows], RUNS.schema).sort_by("started_at")


def _unrecorded(lake: Lake, stored: dict[tuple[str, str], RunRecord]) -> dict[tuple[str, str], RunRecord]:
    """The runs that were killed, and the versions whose runs left no such row, as those of release 0.1.0."""
    found = {}
    for key, row in stored.items():
        if row.state == "running" and not ((draft := lake.draft(*key)) and is_alive(draft)):
            found[key] = msgspec.structs.replace(row, state="killed")
    for version in (version for dataset in DATASETS for version in lake.versions(dataset)):
        row = RunRecord.of(version.manifest)
        if not stored.get(row.key, row).has_built:
            row.state, row.version, row.seconds = "published", version.id, round(sum(row.stage_seconds.values()), 2)
            found[row.key] = row
    return found


def _stored(store: Store) -> dict[tuple[str, str], RunRecord]:
    keys = [entry.key for entry in store.list(RUNS.name) if entry.key.endswith(".parquet")]
    return {row.key: row for key in keys for row in _decode(store.get(key), store.uri(key))}


def _decode(data: bytes | None, where: str) -> list[RunRecord]:
    if data is None:
        return []
    try:
        rows = pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False).to_pylist(maps_as_pydicts="strict")
    except pa.ArrowInvalid, OSError:
        log.warning("%s is damaged, so that month's runs are known only by their versions.", where)
        return []
    return [msgspec.convert(row | {"started_at": row["started_at"].replace(tzinfo=UTC)}, RunRecord) for row in rows]
