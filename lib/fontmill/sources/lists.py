"""The lists and tables that name documents, on a disk or in S3."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fontmill.errors import FontmillError
from fontmill.sources.places import cause, is_s3, open_place, path_of
from fontmill.user_tables import read_table


def read_list(place: str, columns: Sequence[str]) -> list[str]:
    """The lines of a text file, or the first of these columns that a table has, less blanks and comments."""
    with local_copy(place) as path:
        entries = _lines(path) or _column(path, columns, place)
    return [entry for entry in entries if entry and not entry.startswith("#")]


@contextmanager
def local_copy(place: str) -> Iterator[Path]:
    try:
        if is_s3(place):
            with TemporaryDirectory(prefix="fontmill-") as folder, open_place(place) as remote:
                path = Path(folder, place.rpartition("/")[2])
                with path.open("wb") as copy:
                    shutil.copyfileobj(remote, copy, 16 << 20)
                yield path
        else:
            yield Path(path_of(place))
    except OSError as error:
        raise FontmillError(f"Cannot read {place}: {cause(error)}.") from None
    except UnicodeDecodeError:
        raise FontmillError(f"{place} is not UTF-8 text. Save it as UTF-8.") from None


def _lines(path: Path) -> list[str] | None:
    """A URL or path can hold commas and semicolons, so in a text file only a tab makes columns."""
    if path.suffix.lower() in (".csv", ".tsv", ".parquet"):
        return None
    lines = [line.strip().strip('"') for line in path.read_text(encoding="utf-8-sig").split("\n")]
    return None if any("\t" in line for line in lines) else lines


def _column(path: Path, columns: Sequence[str], place: str) -> list[str]:
    errors = []
    for column in columns:
        try:
            return read_table(path, [column])[column].to_pylist()
        except FontmillError as error:
            errors.append(error)
    # That error quotes the first row, which in a table without a header can hold a password.
    if other := next((error for error in errors if "has no column" not in str(error)), None):
        raise other
    raise FontmillError(f"{place} has several columns, and none is named {' or '.join(map(repr, columns))}.")
