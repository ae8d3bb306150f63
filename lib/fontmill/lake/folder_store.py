"""A lake in a folder."""

import fcntl
import glob
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from fontmill.lake.store import Change, Entry, Store

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

TEMPORARY = ".tmp"
"""Where a folder's objects are while they are written. What a killed writer leaves there can be deleted."""


class FolderStore(Store):
    def get(self, key: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return self._path(key).read_bytes()
        return None

    def open(self, key: str) -> BinaryIO:
        return self._path(key).open("rb")

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        path, temporary = self._path(key), self._path(f"{TEMPORARY}/{uuid.uuid4().hex}")
        _make_folder(temporary.parent)
        try:
            with temporary.open("wb") as file:
                yield file
            _sync(temporary)
            _make_folder(path.parent)
            temporary.replace(path)
            _sync(path.parent)
        finally:
            temporary.unlink(missing_ok=True)

    def list(self, prefix: str = "") -> Iterator[Entry]:
        for folder, children, names in os.walk(self._path(prefix), followlinks=True):
            children[:] = sorted(name for name in children if name != TEMPORARY)
            for name in sorted(names):
                path = Path(folder, name)
                try:
                    status = path.stat()
                except FileNotFoundError:  # deleted since the folder was read
                    continue
                yield Entry(path.relative_to(self.root).as_posix(), status.st_size, status.st_mtime)

    def folders(self, prefix: str = "") -> Sequence[str]:
        _, children, _ = next(os.walk(self._path(prefix)), ("", [], []))
        return sorted(name for name in children if name != TEMPORARY)

    def delete(self, prefix: str) -> None:
        path = self._path(prefix)
        with suppress(FileNotFoundError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    def update(self, key: str, change: Change) -> None:
        _make_folder(Path(self.root))
        # The system releases this lock when its holder dies, so a killed run blocks nobody.
        with self._path(".lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if (data := change(self.get(key))) is not None:
                self.put(key, data)

    def duckdb_paths(self, db: DuckDBPyConnection, keys: Iterable[str]) -> Sequence[str]:
        return [glob.escape(self.uri(key)) for key in keys]

    def _path(self, key: str) -> Path:
        return Path(self.uri(key))


def _make_folder(path: Path) -> None:
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(exist_ok=True)
        _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
