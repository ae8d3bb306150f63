"""One interface over the places where a lake can live: a folder, or a prefix of an S3 bucket."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Change = Callable[[bytes | None], bytes | None]


class Entry(NamedTuple):
    key: str
    size: int
    modified: float
    """Seconds since the epoch."""


@dataclass(frozen=True)
class Store(ABC):
    """Objects under a root. Keys are relative, with slashes; a prefix is the key of a folder."""

    root: str

    def uri(self, key: str) -> str:
        if ".." in key.split("/"):
            raise ValueError(f"The key {key!r} leads out of the store.")
        return f"{self.root}/{key.strip('/')}".rstrip("/")

    @abstractmethod
    def get(self, key: str) -> bytes | None:
        """The object, or None if there is none."""

    def put(self, key: str, data: bytes) -> None:
        with self.create(key) as file:
            file.write(data)

    @abstractmethod
    def open(self, key: str) -> BinaryIO:
        """A seekable reader. Raises FileNotFoundError if there is no such object."""

    @abstractmethod
    def create(self, key: str) -> AbstractContextManager[BinaryIO]:
        """A writer whose object appears, whole and durable, when the block ends without an error."""

    @abstractmethod
    def list(self, prefix: str = "") -> Iterator[Entry]:
        """Every object under a folder, at any depth."""

    @abstractmethod
    def folders(self, prefix: str = "") -> Sequence[str]:
        """The sorted names (not keys) of the folders directly under a folder."""

    @abstractmethod
    def delete(self, prefix: str) -> None:
        """Remove an object, or a folder with all that it holds. There need not be one."""

    @abstractmethod
    def update(self, key: str, change: Change) -> None:
        """Replace an object with `change(current)`, unless that is None, and lose no other writer's change.

        `change` may be called more than once, and must not update the store itself.
        """

    @abstractmethod
    def duckdb_paths(self, db: DuckDBPyConnection, keys: Iterable[str]) -> Sequence[str]:
        """What to give this connection's `read_parquet`, so that it reads exactly these objects."""
