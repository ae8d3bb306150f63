"""Hashes the files that a run excludes, and keeps their names out of the tables."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from fontmill.errors import FontmillError
from fontmill.sources.location import Location
from fontmill.sources.reading import Reader
from fontmill.sources.storage import is_web
from fontmill_jobs.corpus.excluded_content import ExcludedContent
from fontmill_jobs.run import Run
from fontmill_jobs.spark.tables import task_count
from fontmill_schemas.statuses import LocationOutcome


def note_listed(run: Run, content: ExcludedContent, excluded: Sequence[Location]) -> None:
    """Reads each excluded file once, for its digest alone. Nothing is fetched from the web for this."""
    unknown = []
    for location in set(excluded):
        content.note_file(location, digest := content.known_digest(location))
        if not digest and location.outcome == LocationOutcome.STORED and not is_web(location.container):
            unknown.append(location)
    if unknown:
        unknown.sort(key=lambda location: (location.container, location.offset))
        max_bytes = run.settings.parse.max_file_mb * 10**6
        rdd = run.spark_context.parallelize(unknown, task_count(run.spark_context, len(unknown)))
        digests = rdd.mapPartitions(lambda locations: _digests(locations, max_bytes)).collect()
        for location, digest in zip(unknown, digests, strict=True):
            content.note_file(location, digest)
    content.save()


def _digests(locations: Iterable[Location], max_bytes: int) -> Iterator[str | None]:
    with Reader(max_bytes) as reader:
        for location in locations:
            try:
                yield hashlib.sha256(reader.read(location)).hexdigest()
            except FontmillError:
                yield None


def note_copies(content: ExcludedContent, resolved: DataFrame) -> None:
    """Notes the files that turned out to be excluded when they were read, so that no later shard names them."""
    if content.entries:
        copies = resolved.where(F.col("status") == LocationOutcome.EXCLUDED)
        for uri, size, version, digest in copies.select("uri", "size", "content_version", "document_id").collect():
            content.note_file(Location(uri, size=size, content_version=version), digest)
        content.save()


def without_excluded_names(files: DataFrame) -> DataFrame:
    """An excluded file keeps its row, under a hash of its name."""
    is_excluded = F.col("outcome") == LocationOutcome.EXCLUDED
    hashed = F.concat(F.lit("excluded:"), F.substring(F.sha2("uri", 256), 1, 32))
    return files.withColumns(
        {
            "uri": F.when(is_excluded, hashed).otherwise(F.col("uri")),
            "listing_reason": F.when(~is_excluded, F.col("listing_reason")),
            "status": F.when(~is_excluded, F.col("status")),
        }
    )
