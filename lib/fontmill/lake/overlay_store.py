"""A store that reads a lake and writes elsewhere, so that a dry run can use the code of a real one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from fontmill.lake.folder_store import FolderStore
from fontmill.lake.store import Change, Entry, Store

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(frozen=True)
class OverlayStore(Store):
    """An object of `upper` hides that of `lower`. Nothing in `lower` is ever changed, or deleted."""

    lower: Store
    upper: FolderStore

    def uri(self, key: str) -> str:
        return self._holder(key).uri(key)

    def get(self, key: str) -> bytes | None:
        return self._holder(key).get(key)

    def open(self, key: str) -> BinaryIO:
        return self._holder(key).open(key)

    def create(self, key: str) -> AbstractContextManager[BinaryIO]:
        return self.upper.create(key)

    def list(self, prefix: str = "") -> Iterator[Entry]:
        return iter({entry.key: entry for store in (self.lower, self.upper) for entry in store.list(prefix)}.values())

    def folders(self, prefix: str = "") -> Sequence[str]:
        return sorted({*self.lower.folders(prefix), *self.upper.folders(prefix)})

    def delete(self, prefix: str) -> None:
        self.upper.delete(prefix)

    def update(self, key: str, change: Change) -> None:
        self.upper.update(key, lambda _: change(self.get(key)))

    def duckdb_paths(self, db: DuckDBPyConnection, keys: Iterable[str]) -> Sequence[str]:
        return [path for key in keys for path in self._holder(key).duckdb_paths(db, [key])]

    def _holder(self, key: str) -> Store:
        return self.upper if Path(self.upper.uri(key)).is_file() else self.lower
