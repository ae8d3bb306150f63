"""`fontmill sql`: queries the lake with DuckDB."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fontmill.errors import FontmillError, unknown
from fontmill_jobs.cli.output import add_format, print_rows
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    import duckdb
    import pyarrow

BATCH_ROWS = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asked = parser.add_mutually_exclusive_group()
    asked.add_argument("query", nargs="?", metavar="QUERY", help="DuckDB's SQL, or - for standard input")
    asked.add_argument("--tables", action="store_true", help="list the tables (the default)")
    asked.add_argument("--describe", metavar="TABLE", help="list a table's columns")
    add_format(parser)
    parser.add_argument("--version", dest="at", metavar="VERSION", help="read this version and its inputs")
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="write a .parquet, .csv or .json file")


def execute(args: argparse.Namespace, settings: Settings) -> None:
    import duckdb

    from fontmill.api import open_lake
    from fontmill_schemas.datasets import TABLES
    from fontmill_schemas.runs import RUNS

    if args.describe:
        known = TABLES | {RUNS.name: RUNS}
        if (table := known.get(args.describe.lower())) is None:
            raise unknown("table", args.describe, known)
        columns = [(column.name, str(column.type), column.description) for column in table.columns]
        return print_rows(("column", "type", "description"), columns, args.format)
    lake = open_lake(settings.lake, args.at)
    if not args.query:
        tables = [
            (name, version.dataset, version.manifest.rows.get(name, 0), TABLES[name].description)
            for version in lake.versions.values()
            for name in version.table_names()
        ]
        tables.append((RUNS.name, "", lake.table(RUNS.name).num_rows, RUNS.description))
        return print_rows(("table", "dataset", "rows", "description"), tables, args.format)

    kind = args.output.suffix.lower().lstrip(".") if args.output else args.format
    if args.output and kind not in ("parquet", "csv", "json"):
        raise FontmillError(f"{args.output} must end in .parquet, .csv or .json.")
    if lake.is_sample:
        print("This lake holds the generated sample.", file=sys.stderr)
    try:
        with lake.query(sys.stdin.read() if args.query == "-" else args.query) as result:
            names = _distinct(result.columns)
            if not args.output:
                return print_rows(names, _rows(result), kind)
            # Written to a temporary file, so that a query that fails halfway leaves an older export whole.
            partial = args.output.resolve().with_name(f".{args.output.name}.partial")
            try:
                if kind == "parquet":
                    result.to_parquet(str(partial), compression="zstd")
                else:
                    # The byte order mark makes Excel read a CSV file as UTF-8.
                    with partial.open("w", encoding="utf-8-sig" if kind == "csv" else "utf-8") as file:
                        print_rows(names, _rows(result), kind, file)
                partial.replace(args.output)
            finally:
                partial.unlink(missing_ok=True)
    except duckdb.Error as error:
        raise FontmillError(str(error)) from error
    return None


def _rows(result: duckdb.DuckDBPyRelation) -> Iterator[tuple]:
    for batch in result.to_arrow_reader(BATCH_ROWS):
        yield from zip(*map(_values, batch.columns), strict=True)


def _values(column: pyarrow.Array) -> list:
    if column.type == "float32":  # by way of its shortest text, or 11.04 would become 11.039999961853027
        column = column.cast("string").cast("float64")
    return column.to_pylist(maps_as_pydicts="lossy")


def _distinct(names: list[str]) -> list[str]:
    """Numbers repeated column names: a join may repeat one, and a JSON object would keep only its last value."""
    return [f"{name}_{n}" if (n := names[:at].count(name)) else name for at, name in enumerate(names)]
