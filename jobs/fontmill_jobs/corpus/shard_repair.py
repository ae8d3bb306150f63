"""Reads shards, and deletes any that is damaged. Shards are only a cache, so its files are then parsed again."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from fontmill.errors import DamagedFile
from fontmill.lake.parquet import open_parquet, read_parquet
from fontmill.lake.store import Store
from fontmill_jobs.corpus.shards import INDEX, PARSED, Shards

SUFFIXES = (".files", ".votes")
"""The first is the shard's commit marker, so it is deleted first."""


def read_index(store: Store, key: str, columns: Sequence[str] = INDEX.names) -> pa.Table:
    """The index in a shard's `.files`, or no rows if one of its files is missing or cut short."""
    try:
        for other in _keys(key)[1:]:
            with open_parquet(store, other):
                pass
        return read_parquet(store, key, columns)
    except DamagedFile, FileNotFoundError:
        delete_shard(store, key)
        return INDEX.empty_table().select(columns)


def scan_shards(store: Store, columns: Sequence[str], folder: str = PARSED) -> Iterator[tuple[str, pa.Table]]:
    """Each shard's key, with these columns of its index. By default, of every parser that the lake has had."""
    return ((key, read_index(store, key, columns)) for key in Shards(store, folder).keys())  # noqa: SIM118


def delete_shard(store: Store, key: str) -> None:
    for each in _keys(key):
        store.delete(each)


def _keys(key: str) -> list[str]:
    return [key.removesuffix(SUFFIXES[0]) + suffix for suffix in SUFFIXES]
