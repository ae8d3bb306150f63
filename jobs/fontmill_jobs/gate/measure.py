"""Turns a table's declaration into figures for the gate to judge.

DuckDB reads every row and spills what does not fit, so memory does not grow with the table.
"""

from collections.abc import Iterator
from math import sqrt

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from fontmill.lake.manifest import Check
from fontmill.lake.version import Version
from fontmill.lake.views import literal
from fontmill_schemas.table import Column, Rule, Table

ACCEPT_ADVICE = "If the change is intended, run again with --accept-change (in Airflow, accept_change)."


def measure_schema(version: Version, table: Table) -> Check:
    """Looks at every file, since readers take a folder's schema from the first."""
    declared = {field.name: field.type for field in table.schema}
    wrong = set()
    for key in version.parts(table.name):
        with version.store.open(key) as file:
            found = {field.name: field.type for field in pq.read_schema(file)}
        wrong |= {name for name in declared | found if declared.get(name) != found.get(name)}
    advice = f"These differ: {', '.join(sorted(wrong))}." if wrong else ""
    return Check(table.name, "columns and types are as declared", len(wrong), high=0, advice=advice)


def measure_rows(db: duckdb.DuckDBPyConnection, table: Table) -> tuple[int, list[Check]]:
    """The row count, and a figure for each expectation of the rows."""
    rules = [rule for column in table.columns for rule in _column_rules(column)] + list(table.rules)
    counts = "".join(f", count(*) FILTER ({rule.broken_when})" for rule in rules)
    [(rows, *broken)] = db.sql(f"SELECT count(*){counts} FROM {table.name}").fetchall()

    key = ", ".join(f'"{column}"' for column in table.key)
    repeated = f"SELECT {key}, count(*) AS copies FROM {table.name} GROUP BY ALL HAVING copies > 1"
    [(repeats,)] = db.sql(f"SELECT count(*) FROM ({repeated})").fetchall()

    checks = [Check(table.name, f"({', '.join(table.key)}) is unique", repeats, high=0, offenders=repeated)]
    if table.min_rows:
        checks.append(Check(table.name, "the table has enough rows", rows, low=table.min_rows))
    for rule, count in zip(rules, broken, strict=True):
        offenders = f"FROM {table.name} WHERE {rule.broken_when}" if count else None
        allowed = rule.max_share * rows
        checks.append(Check(table.name, rule.description, count, None, allowed, rule.severity, offenders=offenders))
    return rows, checks


def measure_change(table: Table, rows: int, before: int, max_shrink: float, is_accepted: bool) -> Check:
    # A small table may lose more than the share: two documents of five is no sign of trouble, but all is.
    least = max(min(before, 1), int(before - max(max_shrink * before, 3 * sqrt(before))))
    return Check(
        table.name,
        f"the row count has not fallen suddenly from the previous version's {before:,}",
        rows,
        low=least,
        severity="warn" if is_accepted else table.on_sudden_change or "warn",
        advice="" if is_accepted else ACCEPT_ADVICE,
    )


def _column_rules(column: Column) -> Iterator[Rule]:
    name, value = column.name, f'"{column.name}"'
    if not column.nullable:
        yield Rule(f"{name} is not null", f"{value} IS NULL")
    if pa.types.is_floating(column.type):
        yield Rule(f"{name} is finite", f"NOT isfinite({value})")
    low, high = column.between or (None, None)
    if low is not None:
        yield Rule(f"{name} is at least {low}", f"{value} < {low}")
    if high is not None:
        yield Rule(f"{name} is at most {high}", f"{value} > {high}")
    if column.one_of:
        allowed = ", ".join(map(literal, column.one_of))
        yield Rule(f"{name} is one of {', '.join(column.one_of)}", f"{value} NOT IN ({allowed})")
    if column.pattern:
        matches = f"regexp_full_match({value}, {literal(column.pattern)})"
        yield Rule(f"{name} matches {column.pattern}", f"NOT {matches}")
    if column.references:
        other, target = column.references.split(".")
        known = f'SELECT "{target}" FROM {other} WHERE "{target}" IS NOT NULL'
        yield Rule(f"{name} is in {column.references}", f"{value} IS NOT NULL AND {value} NOT IN ({known})")
