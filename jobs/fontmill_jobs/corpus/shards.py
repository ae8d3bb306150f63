"""Parsed shards: the cache that lets a rebuild read only what is new.

A shard is two files, `NAME.votes` and then `NAME.files`, which marks it as whole. Each attempt has a name of
its own, so retries and rival runs never mix their files; a file parsed twice is merely found twice.
A slot is a file's row number within its shard.
"""

import hashlib
import time
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import pyarrow as pa

from fontmill.fonts.shapes import SIGNATURE, with_signatures
from fontmill.isolation import Failure
from fontmill.lake.parquet import read_parquet, write_parquet
from fontmill.lake.store import Store
from fontmill.sources.location import Location
from fontmill_schemas.corpus.documents import DOCUMENTS
from fontmill_schemas.corpus.fonts import DOCUMENT_FONTS
from fontmill_schemas.corpus.pairs import HEADER_BODY_PAIRS, HEADER_SUBHEADER_PAIRS
from fontmill_schemas.statuses import LocationOutcome
from fontmill_schemas.table import Table

PARSED = "staging/parsed"
SHARD_LIST = "shards.json"
"""A corpus version's record of the shards that it drew on, which `prune` keeps."""
NESTED = {
    "fonts": DOCUMENT_FONTS,
    "header_body_pairs": HEADER_BODY_PAIRS,
    "header_subheader_pairs": HEADER_SUBHEADER_PAIRS,
}


def _rows_of(table: Table) -> pa.DataType:
    fields = [(column.name, column.type) for column in table.columns if column.name != "document_id"]
    return pa.list_(pa.struct(fields + [("is_confirmed", pa.bool_())] * (table is DOCUMENT_FONTS)))


INDEX = pa.schema(
    [
        *(("shard", pa.string()), ("slot", pa.int32()), ("parsed_at", pa.float64())),
        *(("size", pa.int64()), ("content_version", pa.string()), ("glyph_counts", pa.map_(pa.string(), pa.int32()))),
        *(("members", pa.list_(pa.string())), ("licence", pa.string())),
        *((column.name, column.type) for column in DOCUMENTS.columns),
        ("shingle_hashes", pa.list_(pa.int64())),
    ]
)
FILES = pa.schema([*INDEX, *((name, _rows_of(table)) for name, table in NESTED.items())])
_AS_PARSED = pa.schema(
    [("font_id", pa.string()), ("character", pa.string()), ("outline", pa.string()), ("advance", pa.float32())]
)
GLYPH = pa.schema([*_AS_PARSED, *SIGNATURE])
VOTES = pa.schema([*GLYPH, ("slots", pa.list_(pa.int32()))])


@dataclass(frozen=True)
class Shards:
    """The shards of one parser. Other code or thresholds make another folder, and so a new parse."""

    store: Store
    folder: str
    counts_glyphs: bool = False
    """Whether the index has the size of each face, by which one of its font files is chosen."""

    def keys(self) -> list[str]:
        return [entry.key for entry in self.store.list(self.folder) if entry.key.endswith(".files")]

    def files(self, shard: str, columns: Sequence[str] | None = None) -> pa.Table:
        return read_parquet(self.store, f"{self.folder}/{shard}.files", columns)

    def votes(self, shard: str) -> pa.Table:
        """Each distinct glyph once, with the slots of the files that hold it."""
        return read_parquet(self.store, f"{self.folder}/{shard}.votes")

    def write(self, files: pa.Table, votes: pa.Table) -> None:
        """Names the shard, and adds the glyphs' signatures."""
        shard = uuid.uuid4().hex
        files = files.drop_columns("shard").append_column("shard", pa.repeat(shard, len(files)))
        write_parquet(self.store, f"{self.folder}/{shard}.votes", VOTES, [with_signatures(votes)])
        write_parquet(self.store, f"{self.folder}/{shard}.files", FILES, [files])

    def add(self, locations: Sequence[Location], results: Iterable[tuple[Any, Any]]) -> None:
        """Writes a new shard from what `isolated` gave for an Extraction."""
        rows = []
        holders: dict[tuple, list[int]] = defaultdict(list)
        for slot, (location, (note, result)) in enumerate(zip(locations, results, strict=True)):
            row = result._asdict() if isinstance(result, Failure) else msgspec.msgpack.decode(result)
            faces = row.pop("faces", {})
            for font_id, glyphs in faces.items():
                for glyph in glyphs:
                    holders[font_id, *glyph].append(slot)
            row["document_id"], row["size_bytes"] = note or (_placeholder_id(location, row["status"]), location.size)
            row["glyph_counts"] = {face: len(glyphs) for face, glyphs in faces.items()} if self.counts_glyphs else {}
            place = {"uri": location.uri, "size": location.size, "content_version": location.content_version}
            rows.append(row | place | {"slot": slot, "parsed_at": time.time()})
        distinct = pa.table([*zip(*holders, strict=True)], _AS_PARSED) if holders else _AS_PARSED.empty_table()
        votes = distinct.append_column("slots", pa.array(holders.values(), VOTES.field("slots").type))
        self.write(pa.Table.from_pylist(rows, FILES), votes)


def _placeholder_id(location: Location, status: str) -> str | None:
    """An id for a file that is refused before its bytes are read, and so has no digest."""
    if status == LocationOutcome.UNREADABLE:
        return None
    return hashlib.sha256(repr((location.uri, location.size, location.content_version)).encode()).hexdigest()
