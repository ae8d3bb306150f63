"""A version's manifest.json, and a dataset's latest.json."""

from datetime import datetime
from typing import Any

import msgspec

from fontmill.errors import DamagedFile, FontmillError
from fontmill.lake.check import Check
from fontmill.lake.migrations import FORMAT_VERSION, migrate


class Manifest(msgspec.Struct):
    dataset: str
    version: str
    started_at: datetime
    code_version: str
    inputs: dict[str, str]
    """The version of each dataset that this one was built from."""
    settings: dict[str, Any]
    is_sample: bool
    logic: dict[str, str] = {}
    """The logic version of each stage, with the libraries that shape its output."""
    fingerprint: str = ""
    """A digest of all that decides the contents. An equal one means that there is nothing to do."""
    schema_digest: str = ""
    """A digest of the tables' declarations at the time. If it equals the current one, no table or column is missing."""
    accepts_change: bool = False
    """Whether shrinking tables only warn."""
    rows: dict[str, int] = {}
    file_sizes: dict[str, int] = {}
    seconds: dict[str, float] = {}
    checks: list[Check] = []
    summary: list[str] = []
    """What the version holds, in lines for people."""
    notices: list[str] = []
    """What the run met on the way, such as documents that came and went."""
    metrics: dict[str, float] = {}
    """The summary's counts and scores, for programs."""
    facts: dict[str, Any] = {}
    """The dataset's record from `fontmill_schemas.facts`."""
    format_version: int = FORMAT_VERSION


class Pointer(msgspec.Struct):
    """A dataset's latest.json."""

    version: str | None = None
    is_pinned: bool = False
    as_of: datetime | None = None
    """When the run that set it started, or when it was promoted. Runs that started earlier can't move it."""
    format_version: int = FORMAT_VERSION


class _Format(msgspec.Struct):
    format_version: int


def encode(record: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record)) + b"\n"


def decode[T](data: bytes, kind: type[T], where: str) -> T:
    """Reads one of the lake's JSON files. The format comes first, since a newer one may have any shape."""
    try:
        found = msgspec.json.decode(data, type=_Format).format_version
        if found > FORMAT_VERSION:
            raise FontmillError(
                f"{where} has lake format {found}, and this fontmill knows formats up to {FORMAT_VERSION}. "
                "Upgrade fontmill to use this lake."
            )
        fields = msgspec.json.decode(data)
        return msgspec.convert(migrate(fields) if kind is Manifest else fields, kind)
    except msgspec.DecodeError as error:
        raise DamagedFile(f"{where} is damaged: {error}.") from error
