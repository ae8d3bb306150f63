"""One version of a dataset: its tables, its model files and its manifest."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import msgspec
import pyarrow as pa

from fontmill.errors import DamagedFile
from fontmill.lake.manifest import Manifest, encode
from fontmill.lake.parquet import Rows, open_parquet, read_parquet, stream_parquet, write_parquet
from fontmill.lake.row_groups import RowGroupIndex
from fontmill.lake.store import Store
from fontmill_schemas.datasets import DATASET_OF, TABLES, schema_digest
from fontmill_schemas.table import Table

DRAFTS = "staging/drafts"

Indexes = dict[tuple[str, str], tuple[RowGroupIndex, list[pa.Field]]]


@dataclass
class Version:
    """Picklable, so that Spark's workers can use it.

    A table or column that was declared after the version was written reads as empty or as null.
    """

    store: Store
    manifest: Manifest

    @property
    def id(self) -> str:
        return self.manifest.version

    @property
    def dataset(self) -> str:
        return self.manifest.dataset

    def key(self, *names: str) -> str:
        return "/".join((self.dataset, self.id, *names))

    def uri(self, *names: str) -> str:
        return self.store.uri(self.key(*names))

    def facts[Facts: msgspec.Struct](self, kind: type[Facts]) -> Facts:
        return msgspec.convert(self.manifest.facts, kind)

    def file(self, name: str) -> bytes:
        data, size = self.store.get(self.key(name)), self.manifest.file_sizes.get(name)
        if data is None or size not in (None, len(data)):
            raise DamagedFile(f"{self.uri(name)} is {'missing' if data is None else 'damaged'}.")
        return data

    def table_names(self) -> list[str]:
        newer = [table for table in TABLES if self._predates(table)]
        return list(dict.fromkeys([*self.manifest.rows, *newer]))

    def parts(self, table: str) -> list[str]:
        """The keys of a table's files, in the order of its rows."""
        if self._predates(table) and table not in self.manifest.rows:
            return []
        keys = sorted(entry.key for entry in self.store.list(self.key(table)))
        written = (self.key(name) for name in self.manifest.file_sizes if name.startswith(f"{table}/"))
        if lost := set(written).difference(keys):
            raise DamagedFile(f"{self.store.uri(min(lost))} is missing.")
        if not keys:
            raise DamagedFile(f"{self.uri(table)} has no files.")
        return keys

    def missing_columns(self, table: str) -> list[pa.Field]:
        """The table's columns that were declared after this version was written."""
        if not self._predates(table):
            return []
        stored = []
        if parts := self.parts(table):
            with open_parquet(self.store, parts[0]) as parquet:
                stored = parquet.schema_arrow.names
        return [field for field in TABLES[table].schema if field.name not in stored]

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        parts = [read_parquet(self.store, key, columns) for key in self.parts(name)] or [pa.table({})]
        missing = self.missing_columns(name)
        return pa.concat_tables(_with_nulls(part, missing, columns) for part in parts)

    def batches(
        self, name: str, columns: Sequence[str] | None = None, batch_size: int = 10_000
    ) -> Iterator[pa.RecordBatch]:
        missing = self.missing_columns(name)
        for key in self.parts(name):
            for batch in stream_parquet(self.store, key, columns, batch_size):
                yield _with_nulls(batch, missing, columns)

    def where(self, name: str, column: str, values: Iterable[str]) -> pa.Table:
        """The rows with one of these values. Row groups that can't hold any are not read."""
        index, missing = self.index(name, column)
        return _with_nulls(index.rows_with(values), missing)

    def index(self, name: str, column: str) -> tuple[RowGroupIndex, list[pa.Field]]:
        """What `where` needs to know of a table, read once. Call it before sending the version to many workers."""
        indexes = self._indexes
        if (name, column) not in indexes:
            indexes[name, column] = RowGroupIndex.read(self.store, self.parts(name), column), self.missing_columns(name)
        return indexes[name, column]

    def damaged_files(self) -> list[str]:
        """The URIs of files that are missing or cut short."""
        sizes = {entry.key: entry.size for entry in self.store.list(self.key())}
        if written := self.manifest.file_sizes:
            return [self.uri(name) for name, size in written.items() if sizes.get(self.key(name)) != size]
        # Format 1 recorded no sizes.
        return [self.store.uri(key) for key in sizes if key.endswith(".parquet") and not self._opens(key)]

    @cached_property
    def _indexes(self) -> Indexes:
        return {}

    def _opens(self, key: str) -> bool:
        try:
            with open_parquet(self.store, key):
                return True
        except DamagedFile:
            return False

    def _predates(self, table: str) -> bool:
        is_declared = DATASET_OF.get(table) == self.dataset
        return is_declared and self.manifest.schema_digest != schema_digest(self.dataset)


class Draft(Version):
    """A version that is being built. It is written in its final folder, and gets its manifest.json when published.

    Until then its manifest is kept in staging, which tells `prune` that a job is at work.
    """

    @property
    def _indexes(self) -> Indexes:
        """None is kept, since its tables may yet change."""
        return {}

    def scratch(self, *names: str) -> str:
        """A key for working files, which go when the draft is closed."""
        return "/".join((DRAFTS, self.dataset, self.id, *names))

    def save(self) -> None:
        self.store.put(self.scratch("manifest.json"), encode(self.manifest))

    def close(self) -> None:
        """Leaves its tables to be looked at, until `prune`."""
        self.store.delete(self.scratch())

    def discard(self) -> None:
        self.store.delete(self.key())
        self.close()

    def record(self, facts: msgspec.Struct) -> None:
        self.manifest.facts = msgspec.to_builtins(facts)

    def write_table(self, table: Table, rows: pa.Table) -> None:
        """Writes a whole table, sorted as it is declared."""
        order = [(column, "ascending") for column in table.order]
        self.write_part(table, 0, [rows.sort_by(order)] if rows.num_rows else [])

    def write_part(self, table: Table, number: int, batches: Iterable[Rows]) -> int:
        """Streams one file of a table. Writing the same number again replaces it, so retries are safe."""
        key = self.key(table.name, f"part-{number:05d}.parquet")
        return write_parquet(self.store, key, table.schema, batches)

    def write_file(self, name: str, data: bytes) -> None:
        self.store.put(self.key(name), data)

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        seconds = self.manifest.seconds
        seconds[stage] = round(seconds.get(stage, 0) + time.perf_counter() - started, 2)


def _with_nulls(rows: Rows, missing: Sequence[pa.Field], columns: Sequence[str] | None = None) -> Rows:
    for field in missing:
        rows = rows.append_column(field, pa.nulls(rows.num_rows, field.type))
    return rows.select(columns) if missing and columns else rows
