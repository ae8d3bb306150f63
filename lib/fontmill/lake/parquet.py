"""Parquet files in a store."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from fontmill.errors import DamagedFile
from fontmill.lake.store import Store

ROW_GROUP_ROWS = 100_000
ROW_GROUP_BYTES = 32 << 20

type Rows = pa.Table | pa.RecordBatch


def write_parquet(store: Store, key: str, schema: pa.Schema, batches: Iterable[Rows]) -> int:
    """Streams rows into one zstd file, holding one row group at a time, and returns their number."""
    written = 0
    with store.create(key) as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _row_groups(batches, schema):
            writer.write_table(group, row_group_size=ROW_GROUP_ROWS)
            written += group.num_rows
    return written


def _row_groups(batches: Iterable[Rows], schema: pa.Schema) -> Iterator[pa.Table]:
    held: list[pa.Table] = []
    rows = size = 0
    for batch in batches:
        if batch.num_rows:
            table = batch if isinstance(batch, pa.Table) else pa.Table.from_batches([batch])
            held.append(table.select(schema.names).cast(schema))
            rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows >= ROW_GROUP_ROWS or size >= ROW_GROUP_BYTES:
            yield pa.concat_tables(held)
            held, rows, size = [], 0, 0
    if held:
        yield pa.concat_tables(held)


@contextmanager
def open_parquet(store: Store, key: str) -> Iterator[pq.ParquetFile]:
    with store.open(key) as file:
        try:
            yield pq.ParquetFile(file)
        except (pa.ArrowInvalid, OSError) as error:
            if getattr(error, "errno", None):  # the store failed, not the file
                raise
            raise DamagedFile(f"{store.uri(key)} is damaged: {str(error).strip()}") from error


def read_parquet(store: Store, key: str, columns: Sequence[str] | None = None) -> pa.Table:
    with open_parquet(store, key) as parquet:
        return parquet.read(columns, use_threads=False)


def stream_parquet(
    store: Store, key: str, columns: Sequence[str] | None = None, batch_size: int = 10_000
) -> Iterator[pa.RecordBatch]:
    with open_parquet(store, key) as parquet:
        # One row group at a time: left to itself, the reader keeps all that it has fetched.
        for group in range(parquet.num_row_groups):
            yield from parquet.iter_batches(batch_size, [group], columns, use_threads=False)
