"""A location: where one document's bytes are, or why a path or URL has none."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from fontmill_schemas.statuses import LocationOutcome


class Location(NamedTuple):
    uri: str
    """Shown to users, so free of credentials. `a.zip!/b.pdf` is inside an archive."""
    outcome: str = LocationOutcome.STORED
    """`stored` if there are bytes to read, and otherwise why not."""
    reason: str | None = None
    size: int = 0
    content_version: str = ""
    """An ETag, modification time, CRC or digest: it changes when the content does."""
    container: str = ""
    """The file or object that holds the bytes."""
    offset: int = 0
    length: int = 0
    """Of a WARC record in its container."""
    container_type: str = "file"
    """How the container holds the bytes: `file`, `zip`, `tar`, `warc` or `wacz`."""
    origin: str | None = None
    """The URL that a capture was made of."""
    portfolio_member: str = ""
    """If set, the other fields lead to a PDF portfolio, and this names the document inside it."""


LOCATION_SCHEMA = pa.schema(
    [(name, pa.int64() if kind is int else pa.string()) for name, kind in Location.__annotations__.items()]
)


def to_arrow(rows: Iterable[tuple], schema: pa.Schema = LOCATION_SCHEMA) -> pa.Table:
    columns = list(zip(*rows, strict=True))
    return pa.table(columns, schema=schema) if columns else schema.empty_table()


def from_arrow(table: pa.Table | pa.RecordBatch) -> list[Location]:
    return list(map(Location, *(table[name].to_pylist() for name in Location._fields), strict=True))
