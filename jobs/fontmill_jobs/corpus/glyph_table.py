"""Builds the rows of `glyphs`: a font file's outlines, or else the consensus of the documents."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from fontmill.fonts.consensus import outline_consensus
from fontmill.fonts.known_faces import by_face
from fontmill.fonts.names import full_description
from fontmill.fonts.stems import evident_weight
from fontmill_jobs.corpus.chosen_rows import VOTE_TALLY, ChosenRows, map_shards
from fontmill_jobs.corpus.shards import GLYPH, Shards
from fontmill_jobs.spark.session import core_count
from fontmill_jobs.spark.tables import Batches, map_arrow, spread, whole_groups

CONSENSUS = pa.schema(
    [*GLYPH, ("vote_count", pa.int64()), ("has_conflicting_outlines", pa.bool_()), ("measured_weight", pa.int32())]
)
FILE_GLYPH = pa.schema([*GLYPH, ("shard", pa.string()), ("slot", pa.int32())])


def map_consensus(
    chosen: DataFrame, shards: Shards, partitions: int, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
) -> DataFrame:
    """Calls the function on the consensus glyphs of whole faces."""
    # Shards have summed their own votes, so even a face in every document brings few rows to its partition.
    summed = (
        spread(map_shards(chosen, shards, ChosenRows.votes, VOTE_TALLY), partitions, "font_id")
        .groupBy(*GLYPH.names)
        .agg(
            F.sum("vote_count").alias("vote_count"),
            F.min("first_document").alias("first_document"),
            F.max("is_confirmed").alias("is_confirmed"),
        )
        .sortWithinPartitions("font_id")
    )

    def each(batches: Batches) -> Iterator[pa.Table]:
        for votes in whole_groups(batches, "font_id"):
            yield function(outline_consensus(votes))

    return map_arrow(summed, each, schema)


def mined_glyphs(chosen: DataFrame, shards: Shards, partitions: int) -> DataFrame:
    return map_consensus(chosen, shards, partitions, _with_measured_weights, CONSENSUS)


def file_glyphs(faces: DataFrame, shards: Shards) -> DataFrame:
    """The glyphs of each face's chosen font file, as CONSENSUS rows. No face spans two partitions."""

    def read(batches: Batches) -> Iterator[pa.Table]:
        for shard in (name for batch in batches for name in batch["shard"].to_pylist()):
            votes = shards.votes(shard)
            holders = votes["slots"].combine_chunks()
            held = votes.take(pc.list_parent_indices(holders)).append_column("slot", holders.flatten())
            yield held.append_column("shard", pa.repeat(shard, len(held)))

    cores = core_count(faces.sparkSession.sparkContext)
    glyphs = map_arrow(faces.select("shard").distinct().repartition(cores), read, FILE_GLYPH)
    chosen = glyphs.join(faces, ["shard", "slot", "font_id"]).repartition(cores, "font_id")
    return chosen.select(
        *GLYPH.names,
        F.lit(0).cast("long").alias("vote_count"),
        F.lit(False).alias("has_conflicting_outlines"),
        F.lit(None).cast("int").alias("measured_weight"),
    )


def _with_measured_weights(glyphs: pa.Table) -> pa.Table:
    weights = np.zeros(len(glyphs), np.int32)
    for font_id, rows, face in by_face(glyphs):
        if not full_description(font_id).states_weight:
            weights[rows] = evident_weight(face) or 0
    return glyphs.append_column("measured_weight", pa.array(weights, mask=weights == 0))
