"""Lists sources on Spark's workers, in rounds, into files that the later steps plan from."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

import pyarrow as pa

from fontmill.errors import FontmillError
from fontmill.lake.parquet import write_parquet
from fontmill.lake.store import Store
from fontmill.sources.exclusions import Exclusions
from fontmill.sources.listing import expand, source_of
from fontmill.sources.location import LOCATION_SCHEMA, Location, to_arrow
from fontmill_jobs.run import Run
from fontmill_jobs.spark.tables import task_count
from fontmill_schemas.statuses import LocationOutcome

LISTED = LOCATION_SCHEMA.append(pa.field("is_reread", pa.bool_()))


@dataclass
class Listing:
    keys: list[str] = field(default_factory=list)
    rows: int = 0
    digest: int = 0
    """A sum over the locations, so that it does not depend on how the work was split."""
    found: Counter[str] = field(default_factory=Counter)
    """The number of files under each source."""
    pending: list[tuple[str, str]] = field(default_factory=list)
    """Source and listing task, for the next round."""
    excluded: list[Location] = field(default_factory=list)
    excluded_members: list[Location] = field(default_factory=list)
    """Excluded members of PDF portfolios, which are known only after parsing."""
    parsed: Counter[str] = field(default_factory=Counter)
    """The `files` that this run parsed, and their `weight`."""
    skip_reason: str | None = None
    """Why one of the locations has nothing to read."""
    error: str | None = None


def list_sources(
    run: Run, folder: str, sources: Sequence[str], suffixes: tuple[str, ...], exclusions: Exclusions
) -> Listing:
    store = run.lake.store
    reread = {source for source in sources if run.rereads(source_of(source))}
    store.delete(folder)
    total = Listing(pending=[(source, source) for source in sources])
    for number in count():
        if not total.pending:
            break

        def list_some(partition: int, tasks: Iterable[tuple[str, str]], number: int = number) -> Iterator[Listing]:
            part = Listing([f"{folder}/{number}-{partition}.parquet"])
            locations = _locations(tasks, part, store, suffixes, exclusions, reread)
            batches = iter(lambda: list(islice(locations, 10_000)), [])
            try:
                part.rows = write_parquet(store, part.keys[0], LISTED, (to_arrow(rows, LISTED) for rows in batches))
            except FontmillError as error:
                part.error = str(error)
            yield part

        tasks, total.pending = total.pending, []
        for part in list_some(0, tasks) if run.is_dry else _on_workers(run, list_some, tasks):
            _merge(total, part)
    return total


def require_files(run: Run, sources: Sequence[str], pdfs: Listing, fonts: Listing) -> None:
    """Once there is a real corpus, its gate says what has gone."""
    latest = run.lake.latest("corpus")
    if not (pdfs.found + fonts.found) and (latest is None or latest.manifest.is_sample):
        why = pdfs.skip_reason or fonts.skip_reason
        raise FontmillError(f"No PDF or font file was found in {', '.join(sources)}." + (f" {why}" if why else ""))


def _on_workers(run: Run, list_some: Callable[..., Iterator[Listing]], tasks: list[tuple[str, str]]) -> list[Listing]:
    """Without Spark's SQL engine, which takes seconds to warm up: a rebuild with nothing new needs only this."""
    rdd = run.spark_context.parallelize(tasks, task_count(run.spark_context, len(tasks)))
    return rdd.mapPartitionsWithIndex(list_some).collect()


def _locations(
    tasks: Iterable[tuple[str, str]],
    part: Listing,
    store: Store,
    suffixes: tuple[str, ...],
    exclusions: Exclusions,
    reread: set[str],
) -> Iterator[tuple]:
    for source, task in tasks:
        for found in expand(task, suffixes, skip=store.root, cache=store, refresh=source in reread):
            if isinstance(found, str):
                part.pending.append((source, found))
                continue
            part.found[source] += found.outcome == LocationOutcome.STORED
            if found.outcome != LocationOutcome.STORED and found.reason:
                part.skip_reason = part.skip_reason or f"{found.uri}: {found.reason}"
            if exclusions.excludes(found):
                part.excluded.append(found)
                found = Location(found.uri, LocationOutcome.EXCLUDED)
            described = repr((found.uri, found.outcome, found.reason, found.size, found.content_version)).encode()
            part.digest = (part.digest + int.from_bytes(hashlib.sha256(described).digest()[:8])) % 2**63
            yield *found, source in reread


def _merge(total: Listing, part: Listing) -> None:
    if part.error:
        raise FontmillError(part.error)
    total.keys += part.keys
    total.rows += part.rows
    total.digest = (total.digest + part.digest) % 2**63
    total.found.update(part.found)
    total.pending += part.pending
    total.excluded += part.excluded
    total.skip_reason = total.skip_reason or part.skip_reason
