"""Rows of Common Crawl's indexes, as locations in its WARC files."""

import gzip
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pyarrow.parquet as pq

from fontmill.errors import FontmillError
from fontmill.sources import urls
from fontmill.sources.decompression import DAMAGE
from fontmill.sources.lists import local_copy
from fontmill.sources.location import Location
from fontmill.sources.range_client import RangeClient
from fontmill.sources.storage import is_web, open_range, open_uri, reason_of
from fontmill.sources.warc import CUT_SHORT, Truncated, payload_chunks
from fontmill.user_tables import read_table
from fontmill_schemas.statuses import LocationOutcome

INDEX_SUFFIXES = (".parquet", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".cdx", ".cdxj", ".gz")
_PARQUET = b"PAR1"
_LONGEST_LINE = 1 << 20
_REQUIRED = {"url": "url", "warc_filename": "filename", "warc_record_offset": "offset", "warc_record_length": "length"}
_CDX_NAMES = _REQUIRED | {
    "fetch_status": "status",
    "content_mime_type": "mime",
    "content_mime_detected": "mime-detected",
    "content_digest": "digest",
    "content_truncated": "truncated",
}
"""The columnar index's names, and those of the same fields in the CDX index."""


def is_index_file(uri: str) -> bool:
    """Whether a file in a folder holds index rows. Athena gives its Parquet files no extension."""
    name = uri.rpartition("/")[2].lower()
    if not name or name.startswith(("_", ".")) or name.endswith("-manifest.csv"):  # what Spark and Athena add
        return False
    return name.endswith(INDEX_SUFFIXES) or _is_parquet(uri)


def list_index(uri: str, root: str) -> Iterator[Location]:
    """The PDFs among the rows of one index file. Nothing is fetched."""
    for number, row in enumerate(_rows(uri), 1):
        types = f"{row.get('mime') or ''}{row.get('mime-detected') or ''}"
        if str(row.get("status") or 200) != "200" or (types and "pdf" not in types.lower()):
            continue
        try:
            url, name = urls.shown(row["url"]), row["filename"]
            offset, length = int(row["offset"]), int(row["length"])
            if offset < 0 or length <= 0 or ".." in name.split("/"):
                raise ValueError
        except KeyError, TypeError, ValueError, AttributeError:
            reason = "The row lacks a valid URL, file, offset or length"
            yield Location(f"{uri}#{number}", LocationOutcome.DAMAGED, reason)
            continue
        container = f"{root.rstrip('/')}/{name.lstrip('/')}"
        capture = Location(
            f"{container}!/{url}",
            size=length,
            content_version=row.get("digest") or str(offset),
            container=container,
            offset=offset,
            length=length,
            container_type="warc",
            origin=url,
        )
        yield _truncated(capture) if row.get("truncated") else capture


def with_unflagged_truncation(locations: list[Location], web_archive: RangeClient) -> list[Location]:
    """Fetches each record, to find the truncation that only its own headers show."""
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(partial(_checked, web_archive), locations))


def _checked(web_archive: RangeClient, location: Location) -> Location:
    if location.outcome != LocationOutcome.STORED:
        return location
    opener = web_archive.open_range if is_web(location.container) else open_range
    try:
        # Reading the document will report any damage.
        with (
            opener(location.container, location.offset, location.length) as record,
            suppress(*DAMAGE, gzip.BadGzipFile),
        ):
            next(payload_chunks(record), None)
    except Truncated:
        return _truncated(location)
    except OSError as error:
        return location._replace(outcome=LocationOutcome.UNREADABLE, reason=reason_of(error))
    return location


def _truncated(capture: Location) -> Location:
    return capture._replace(outcome=LocationOutcome.TRUNCATED, reason=CUT_SHORT)


def _is_parquet(uri: str) -> bool:
    with open_uri(uri, read_ahead=len(_PARQUET)) as file:
        return file.read(len(_PARQUET)) == _PARQUET


def _rows(uri: str) -> Iterator[dict[str, Any]]:
    suffix = Path(uri.lower()).suffix
    if suffix == ".parquet" or _is_parquet(uri):
        yield from _columnar(uri)
    elif suffix in (".csv", ".tsv"):
        with local_copy(uri) as path:
            for batch in _table(path).to_batches(10_000):
                yield from batch.rename_columns([_CDX_NAMES.get(n, n) for n in batch.column_names]).to_pylist()
    else:
        with open_uri(uri) as file:
            text = io.BufferedReader(gzip.GzipFile(fileobj=file)) if suffix == ".gz" else file
            while line := text.readline(_LONGEST_LINE):
                if line.strip():
                    yield _cdx(line, uri)


def _table(path: Path) -> Any:
    try:
        return read_table(path, list(_REQUIRED), list(_CDX_NAMES))
    except FontmillError:
        with suppress(FontmillError):
            return read_table(path, list(_REQUIRED.values()), list(_CDX_NAMES.values()))
        raise


def _columnar(uri: str) -> Iterator[dict[str, Any]]:
    """A file of the full index is a gigabyte, so it is read in batches and only for these columns."""
    with open_uri(uri) as file:
        index = pq.ParquetFile(file)
        columns = [name for name in _CDX_NAMES if name in index.schema_arrow.names]
        if missing := [name for name in _REQUIRED if name not in columns]:
            raise FontmillError(f"{uri} has no column {' or '.join(map(repr, missing))}.")
        for batch in index.iter_batches(columns=columns):
            yield from batch.rename_columns([_CDX_NAMES[name] for name in batch.column_names]).to_pylist()


def _cdx(line: bytes, uri: str) -> dict[str, Any]:
    """A line of JSON, which in CDXJ follows a key and a time."""
    try:
        row = msgspec.json.decode(line[line.find(b"{") :], type=dict)
    except msgspec.DecodeError:
        raise FontmillError(f"{uri} is not a Common Crawl index: a line holds no JSON object.") from None
    return {_CDX_NAMES.get(name, name): value for name, value in row.items()}
