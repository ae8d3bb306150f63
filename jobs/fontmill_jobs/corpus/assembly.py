"""Assembles the pair, font and glyph tables from the chosen rows of the parsed shards."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession

from fontmill.fonts.aliases import Alias, Aliases
from fontmill.fonts.glyph import CHARACTERS
from fontmill.fonts.names import describe
from fontmill.lake.version import Draft
from fontmill_jobs.corpus.chosen_rows import map_shards
from fontmill_jobs.corpus.font_table import font_rows, font_uses
from fontmill_jobs.corpus.glyph_table import file_glyphs, mined_glyphs
from fontmill_jobs.corpus.identification import identify, known_faces, record_lost_pairs
from fontmill_jobs.corpus.inventory import CHOSEN_DOCUMENTS, CHOSEN_FACES
from fontmill_jobs.corpus.pair_counts import count_pairs
from fontmill_jobs.corpus.shards import NESTED, Shards
from fontmill_jobs.spark.session import fit_shuffles
from fontmill_jobs.spark.tables import read_files, spread, write_table
from fontmill_schemas.corpus.fonts import FONTS, GLYPHS
from fontmill_schemas.corpus.pair_counts import PAIR_COUNTS

GLYPHS_PER_FILE = 500_000
ROWS_PER_DOCUMENT = 50
"""A generous guess, which only decides whether rows are counted before they are cut into files."""
DOCUMENTS_PER_VOTE_PARTITION = 40_000


def assemble(
    spark: SparkSession, draft: Draft, documents: Shards, font_files: Shards, aliases: Sequence[Alias] = ()
) -> list[str]:
    """Returns the names of the aliases that matched nothing."""

    def read_chosen(name: str, schema: pa.Schema) -> DataFrame:
        keys = [entry.key for entry in draft.store.list(draft.scratch("chosen", name))]
        return read_files(spark, draft.store, keys, schema)

    document_count, file_count = draft.manifest.rows["documents"], draft.manifest.rows["font_files"]
    partitions, corrections = fit_shuffles(spark, document_count + file_count), Aliases(aliases)
    vote_partitions = max(partitions, document_count // DOCUMENTS_PER_VOTE_PARTITION)
    # Each row stands for a whole shard, so Spark must not take the frame for a small one.
    as_parsed = spread(read_chosen("documents", CHOSEN_DOCUMENTS), partitions)
    files = read_chosen("faces", CHOSEN_FACES) if file_count else None
    from_files = None if files is None else file_glyphs(files, font_files).persist(StorageLevel.DISK_ONLY)

    known = known_faces(as_parsed, documents, from_files, vote_partitions)
    chosen = identify(as_parsed, documents, known, corrections).persist()
    results = chosen.select("used_aliases", "left_without_pair").collect()
    record_lost_pairs(draft, [document for row in results for document in row.left_without_pair])

    def write_nested(column: str) -> int:
        rows = map_shards(chosen, documents, lambda rows: rows.renamed(column), NESTED[column].schema)
        return write_table(rows, draft, NESTED[column], document_count * ROWS_PER_DOCUMENT)

    def write_pairs() -> None:
        pairs = write_nested("header_body_pairs") + write_nested("header_subheader_pairs")
        write_table(count_pairs(spark, draft), draft, PAIR_COUNTS, pairs)

    def write_faces() -> None:
        names = write_nested("fonts") + file_count * 10
        glyphs = mined_glyphs(chosen, documents, vote_partitions)
        if files is not None and from_files is not None:
            glyphs = glyphs.join(files, "font_id", "left_anti").unionByName(from_files)
        glyphs.persist(StorageLevel.DISK_ONLY)
        write_table(glyphs, draft, GLYPHS, names * len(CHARACTERS), GLYPHS_PER_FILE)
        write_table(font_rows(font_uses(spark, draft), glyphs, files, corrections), draft, FONTS, names)
        glyphs.unpersist()

    # Side by side, each fills the cores that the other's single-file stages leave idle.
    with ThreadPoolExecutor() as pool:
        for job in [pool.submit(write_faces), pool.submit(write_pairs)]:
            job.result()
    for frame in filter(None, (chosen, from_files)):
        frame.unpersist()
    return _unused(corrections, {name for row in results for name in row.used_aliases}, draft)


def _unused(aliases: Aliases, used_on_documents: set[str], draft: Draft) -> list[str]:
    used = set(used_on_documents)
    for batch in draft.batches(FONTS.name, ["font_id"]) if aliases else ():
        for font_id in batch["font_id"].to_pylist():
            used.update(aliases.correct(font_id, describe(font_id))[1])
    return [name for name in aliases.names if name not in used]
