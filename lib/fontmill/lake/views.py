"""SQL files of views over the latest tables, for DuckDB and Spark without fontmill."""

import glob
import re
from collections.abc import Callable, Mapping

from fontmill.lake.version import Version

Dialect = Callable[[str, str], str]


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def duckdb_view(table: str, folder: str) -> str:
    files = literal(f"{glob.escape(folder)}/*.parquet")
    return f"CREATE OR REPLACE VIEW {table} AS FROM read_parquet({files}, hive_partitioning = false);"


def spark_view(table: str, folder: str) -> str:
    pattern = re.sub(r"([\\*?\[\]{}])", r"\\\1", re.sub("^s3://", "s3a://", folder))
    path = re.sub(r"([\\';])", lambda found: f"\\u{ord(found[1]):04x}", pattern)
    return f"CREATE OR REPLACE TEMPORARY VIEW {table} USING parquet OPTIONS (path '{path}');"


VIEW_FILES: dict[str, Dialect] = {"views.sql": duckdb_view, "views.spark.sql": spark_view}


def view_script(versions: Mapping[str, Version], dialect: Dialect) -> bytes:
    views = (dialect(table, v.uri(table)) for v in versions.values() for table in v.manifest.rows)
    return "".join(f"{view}\n" for view in views).encode()
