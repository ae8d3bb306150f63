"""One version of a dataset: its tables, its model files and its manifest."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from fontmill.errors import FontmillError
from fontmill.lake.manifest import Manifest, encode
from fontmill.lake.parquet import Rows, read_parquet, stream_parquet, write_parquet
from fontmill.lake.store import Store
from fontmill_schemas.table import Table

DRAFTS = "staging/drafts"


@dataclass
class Version:
    """Picklable, so that Spark's workers can use it."""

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

    def parts(self, table: str) -> list[str]:
        """The keys of a table's files, in the order of its rows."""
        keys = sorted(entry.key for entry in self.store.list(self.key(table)))
        if not keys:
            raise FontmillError(f"{self.uri(table)} has no files.")
        return keys

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(read_parquet(self.store, key, columns) for key in self.parts(name))

    def batches(
        self, name: str, columns: Sequence[str] | None = None, batch_size: int = 10_000
    ) -> Iterator[pa.RecordBatch]:
        for key in self.parts(name):
            yield from stream_parquet(self.store, key, columns, batch_size)

    def where(self, name: str, column: str, values: Iterable[str]) -> pa.Table:
        """The rows with one of these values. Row groups that can't hold any are not read."""
        import pyarrow.compute as pc

        wanted = sorted(values)
        found = []
        for key in self.parts(name):
            with self.store.open(key) as file:
                parquet = pq.ParquetFile(file)
                index = [leaf.path for leaf in parquet.schema].index(column)
                found.append(parquet.schema_arrow.empty_table())
                for group in range(parquet.num_row_groups):
                    bounds = parquet.metadata.row_group(group).column(index).statistics
                    if not bounds.has_min_max or any(bounds.min <= value <= bounds.max for value in wanted):
                        rows = parquet.read_row_group(group)
                        found.append(rows.filter(pc.field(column).isin(wanted)))
        return pa.concat_tables(found)

    def file(self, name: str) -> bytes:
        data = self.store.get(self.key(name))
        if data is None:
            raise FontmillError(f"{self.uri(name)} is missing.")
        return data


class Draft(Version):
    """A version being written. It lies where it will stay, and gets its manifest.json when it is published.

    Until then its manifest is kept in staging, which tells `prune` that a job is at work.
    """

    def scratch(self, *names: str) -> str:
        """A key for working files, which go when the draft is closed."""
        return "/".join((DRAFTS, self.dataset, self.id, *names))

    def save(self) -> None:
        self.store.put(self.scratch("manifest.json"), encode(self.manifest))

    def close(self) -> None:
        self.store.delete(self.scratch())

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
