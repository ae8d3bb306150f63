"""Checks that a table has not lost many rows since the dataset's latest version."""

from math import sqrt

import duckdb

from fontmill.lake.check import ACCEPT_ADVICE, Check
from fontmill.lake.duck import attach, connect
from fontmill.lake.version import Draft, Version
from fontmill_jobs.run import Run
from fontmill_schemas.table import Table

FONT_ID = "fonts.font_id"


def least_allowed(before: int, max_shrink: float) -> int:
    """The fewest rows that pass. A small table may lose more than `max_shrink`, as by chance, but never every row."""
    return max(min(before, 1), int(before - max(max_shrink * before, 3 * sqrt(before))))


def check_change(run: Run, draft: Draft, previous: Version | None, table: Table) -> Check | None:
    """None if there is nothing to compare the table with."""
    if previous is None or previous.manifest.is_sample or table.on_sudden_change is None:
        return None
    if table.name not in previous.manifest.rows:
        return None
    rows, before = draft.manifest.rows[table.name], previous.manifest.rows[table.name]
    max_shrink = run.settings.gate.max_shrink
    if rows < least_allowed(before, max_shrink):
        before = _rows_once_merged(run, draft, previous, table)
    is_reconfigured = table.is_sized_by_settings and draft.manifest.settings != previous.manifest.settings
    severity = "warn" if draft.manifest.accepts_change or is_reconfigured else table.on_sudden_change
    return Check(
        table.name,
        f"the row count has not fallen suddenly from the previous version's {before:,}",
        rows,
        low=least_allowed(before, max_shrink),
        severity=severity,
        advice=f"Is an input missing? {ACCEPT_ADVICE}" if severity == "fail" else "",
        origin="table",
    )


def _rows_once_merged(run: Run, draft: Draft, previous: Version, table: Table) -> int:
    """The previous row count, where faces that have since been merged count as one. A merge loses nothing."""
    faces = [c.name for c in table.columns if FONT_ID in (c.references, f"{table.name}.{c.name}")]
    faces = [name for name in faces if name in table.key]
    corpora = [run.lake.lineage(version).get("corpus") for version in (previous, draft)]
    old, new = corpora
    if not (faces and old and new and all("document_fonts" in corpus.manifest.rows for corpus in (old, new))):
        return previous.manifest.rows[table.name]
    with connect(run.settings.gate.memory_limit) as db:
        _create_renames(db, old, new)
        attach(db, previous, table.name)
        key = [
            f'coalesce("{name}_now".new_id, old."{name}")' if name in faces else f'old."{name}"' for name in table.key
        ]
        joins = [f'LEFT JOIN renames AS "{name}_now" ON old."{name}" = "{name}_now".old_id' for name in faces]
        distinct = f"SELECT DISTINCT {', '.join(key)} FROM {table.name} AS old {' '.join(joins)}"
        [(count,)] = db.sql(f"SELECT count(*) FROM ({distinct})").fetchall()
    return count


def _create_renames(db: duckdb.DuckDBPyConnection, old: Version, new: Version) -> None:
    """Maps each face's old id to the one that the same fonts of the same documents have now."""
    attach(db, old, "document_fonts")
    db.execute("CREATE TABLE old_uses AS SELECT document_id, pdf_name, font_id AS old_id FROM document_fonts")
    attach(db, new, "document_fonts")
    db.execute(
        "CREATE TABLE renames AS SELECT old_id, min(font_id) AS new_id "
        "FROM old_uses JOIN document_fonts USING (document_id, pdf_name) GROUP BY old_id"
    )
