"""Reads the rows of the chosen documents from the parsed shards. A copy or a removed document gives none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from fontmill.fonts.renaming import RENAMES, glyphs_by_document, rename_fonts, rename_pairs, renamed_ids
from fontmill_jobs.corpus.shards import GLYPH, Shards
from fontmill_jobs.spark.tables import Batches, map_arrow

VOTE_TALLY = pa.schema(
    [*GLYPH, ("vote_count", pa.int64()), ("first_document", pa.string()), ("is_confirmed", pa.bool_())]
)


@dataclass(frozen=True)
class ChosenRows:
    """Of one shard."""

    shards: Shards
    shard: str
    slots: pa.Array
    renames: pa.Table

    def as_parsed(self, column: str) -> pa.Table:
        """The rows of a nested column, each with its document's `slot` and `document_id`."""
        files = self.shards.files(self.shard, ["slot", "document_id", column])
        files = files.filter(pc.is_in(files["slot"], self.slots))
        lists = files[column].combine_chunks()
        rows, owners = pa.Table.from_struct_array(lists.flatten()), files.take(pc.list_parent_indices(lists))
        return rows.append_column("slot", owners["slot"]).append_column("document_id", owners["document_id"])

    def renamed(self, column: str) -> pa.Table:
        return (rename_fonts if column == "fonts" else rename_pairs)(self.as_parsed(column), self.renames)

    def votes(self) -> pa.Table:
        """A VOTE_TALLY for each distinct glyph of a named face."""
        votes = self.shards.votes(self.shard)
        fonts = self.as_parsed("fonts").group_by(["slot", "font_id", "document_id"], use_threads=False)
        held = glyphs_by_document(votes, self.slots).join(
            fonts.aggregate([("is_confirmed", "any")]), ["slot", "font_id"], join_type="inner", use_threads=False
        )
        held = held.append_column("face", renamed_ids(held["slot"], held["font_id"], self.renames)).drop_null()
        held = _once_a_character(held, votes["character"].take(held["row"]))
        tally = held.group_by(["face", "row"], use_threads=False).aggregate(
            [("slot", "count"), ("document_id", "min"), ("is_confirmed_any", "any")]
        )
        glyphs = votes.drop_columns(["font_id", "slots"]).take(tally["row"])
        return pa.table([tally["face"], *glyphs.columns, *tally.columns[2:]], schema=VOTE_TALLY)


def _once_a_character(held: pa.Table, characters: pa.ChunkedArray) -> pa.Table:
    """Two fonts of a document may have become one face, and a document has one vote."""
    keys = held.select(["slot", "face"]).append_column("character", characters)
    order = pc.sort_indices(held["font_id"])
    first = keys.take(order).append_column("index", order).group_by(keys.column_names, use_threads=False)
    return held.take(first.aggregate([("index", "first")])["index_first"])


def map_shards(
    chosen: DataFrame, shards: Shards, read: Callable[[ChosenRows], pa.Table], schema: pa.Schema
) -> DataFrame:
    """`chosen` has a row for each `shard`, with its `slots` and, once they are known, its `renames`."""

    def each(batches: Batches) -> Iterator[pa.Table]:
        for batch in batches:
            for row in range(len(batch)):
                renames = RENAMES.empty_table()
                if "renames" in batch.column_names:
                    renames = pa.Table.from_struct_array(batch["renames"][row].values)
                yield read(ChosenRows(shards, batch["shard"][row].as_py(), batch["slots"][row].values, renames))

    return map_arrow(chosen, each, schema)
