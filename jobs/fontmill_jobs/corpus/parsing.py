"""Parses, on Spark's workers, the listed files that no shard holds yet. No file's bytes reach the driver."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from fontmill.isolation import Limits, isolated
from fontmill.sources.exclusions import Exclusions
from fontmill.sources.location import Location, from_arrow
from fontmill_jobs.corpus.extraction import Extraction
from fontmill_jobs.corpus.listing import LISTED, Listing
from fontmill_jobs.corpus.planning import plan_shards
from fontmill_jobs.corpus.portfolios import count_members, excluded_members, list_members
from fontmill_jobs.corpus.shard_repair import read_index
from fontmill_jobs.corpus.shards import INDEX, Shards
from fontmill_jobs.run import Run
from fontmill_jobs.spark.session import core_count
from fontmill_jobs.spark.tables import COUNT, Batches, map_arrow, map_items, read_files
from fontmill_schemas.statuses import RETRYABLE_STATUSES, LocationOutcome

IDENTITY = ["uri", "size", "content_version"]


@contextmanager
def parse_listed(
    run: Run, listing: Listing, shards: Shards, extraction: Extraction, exclusions: Exclusions, unit: str
) -> Iterator[DataFrame]:
    """A row for each listed URI: its `outcome` and `listing_reason`, and its row of the shards' index."""
    listed = read_files(run.spark, shards.store, listing.keys, LISTED)
    # Sources may overlap. The order makes the choice among their rows the same in every run.
    rank = Window.partitionBy("uri").orderBy(
        F.col("outcome") != LocationOutcome.STORED, F.desc("is_reread"), *Location._fields[1:]
    )
    listed = listed.withColumn("rank", F.row_number().over(rank)).where("rank = 1").drop("rank")
    with ExitStack() as results:
        with _persisted(listed):
            resolved = results.enter_context(_persisted(_resolve(run, listed, shards, extraction, unit, listing)))
            if count_members(resolved):
                with _persisted(list_members(listed, resolved, exclusions)) as members:
                    listing.excluded_members = excluded_members(members)
                    inside = _resolve(run, members, shards, extraction, "portfolios", listing)
                    resolved = results.enter_context(_persisted(resolved.unionByName(inside)))
                    resolved.count()
        yield resolved


@contextmanager
def _persisted(frame: DataFrame) -> Iterator[DataFrame]:
    try:
        yield frame.persist()
    finally:
        frame.unpersist()


def _resolve(
    run: Run, listed: DataFrame, shards: Shards, extraction: Extraction, unit: str, listing: Listing
) -> DataFrame:
    """Parses what is new, and joins each listed row with its best result."""
    new = listed.where(F.col("outcome") == LocationOutcome.STORED)
    if known := shards.keys():
        again = statuses_to_retry(run)
        settled = _best_attempts(_index(run, shards, known, extraction)).where(~F.col("status").isin(*again))
        is_same_file = [new[column] == settled[column] for column in IDENTITY]
        new = new.join(settled, [*is_same_file, ~new["is_reread"]], "left_anti")
    listing.parsed.update(_parse(run, new, shards, extraction, unit))

    places = listed.select(*IDENTITY, "outcome", F.col("reason").alias("listing_reason"))
    return places.join(_best_attempts(_index(run, shards, shards.keys(), extraction)), IDENTITY, "left")


def statuses_to_retry(run: Run) -> tuple[str, ...]:
    return LocationOutcome.UNREADABLE, *(RETRYABLE_STATUSES if run.retry_failed else ())


def _best_attempts(index: DataFrame) -> DataFrame:
    """Of several attempts at the content that a file last had, any that ended well wins, and then the latest."""
    attempts = Window.partitionBy(*IDENTITY)
    last_content = F.max_by("document_id", F.when(F.col("document_id").isNotNull(), F.col("parsed_at"))).over(attempts)
    is_superseded = ~F.col("document_id").eqNullSafe(F.col("last_content"))
    is_failure = F.col("status").isin(LocationOutcome.UNREADABLE, *RETRYABLE_STATUSES)
    rank = F.row_number().over(attempts.orderBy(is_superseded, is_failure, F.desc("parsed_at"), "shard"))
    ranked = index.withColumn("last_content", last_content).withColumn("rank", rank)
    return ranked.where("rank = 1").drop("rank", "last_content")


def _index(run: Run, shards: Shards, keys: list[str], extraction: Extraction) -> DataFrame:
    store, digests = shards.store, sorted(extraction.excluded_digests)

    def read(mine: Iterator[str]) -> Iterator[pa.Table]:
        excluded = pa.array(digests, pa.string())
        for key in mine:
            rows = read_index(store, key)
            is_excluded = pc.is_in(rows["document_id"], excluded)
            status = pc.if_else(is_excluded, LocationOutcome.EXCLUDED, rows["status"])
            # A file that was skipped as excluded, and no longer is, has yet to be parsed.
            is_valid = pc.or_(is_excluded, pc.not_equal(rows["status"], LocationOutcome.EXCLUDED))
            yield rows.set_column(INDEX.get_field_index("status"), "status", status).filter(is_valid)

    return map_items(run.spark, keys, read, INDEX)


def _parse(run: Run, new: DataFrame, shards: Shards, extraction: Extraction, unit: str) -> dict[str, int]:
    if not (plan := plan_shards(new, core_count(run.spark_context))):
        return {}
    limits = Limits(run.settings.parse.deadline_seconds, run.settings.parse.max_memory_mb)
    done = run.spark_context.accumulator(0)

    def parse_shard(batches: Batches) -> Batches:
        locations = [location for batch in batches for location in from_arrow(batch)]
        locations.sort(key=lambda location: (location.container, location.offset))
        shards.add(locations, isolated(extraction, locations, limits))
        done.add(len(locations))
        yield pa.record_batch([[len(locations)]], schema=COUNT)

    with run.progress.stage(f"Parsing {unit}", plan.files, "files", lambda: done.value):
        map_arrow(plan.locations, parse_shard, COUNT).collect()
    return {"files": plan.files, "weight": plan.weight}
