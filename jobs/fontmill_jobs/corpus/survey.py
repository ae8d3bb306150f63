"""What a rebuild would fetch and parse. It lists the stored sources without Spark, and asks nothing of the web."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
from msgspec.structs import replace

from fontmill.crawl.rounds import crawl_sources
from fontmill.crawl.seeds import URL_COLUMNS
from fontmill.fonts.glyph import FONT_SUFFIXES
from fontmill.lake.duck import attach, connect
from fontmill.lake.version import Draft
from fontmill.sources import urls
from fontmill.sources.kinds import COMMON_CRAWL, PDF_SUFFIXES, is_url_list
from fontmill.sources.listing import is_crawled, source_of
from fontmill.sources.lists import read_list
from fontmill_jobs.corpus.excluded_content import ExcludedContent
from fontmill_jobs.corpus.listing import Listing, list_sources, require_files
from fontmill_jobs.corpus.parsing import IDENTITY, statuses_to_retry
from fontmill_jobs.corpus.planning import FILE_WEIGHT
from fontmill_jobs.corpus.shard_folders import document_shards, font_shards
from fontmill_jobs.corpus.shard_repair import scan_shards
from fontmill_jobs.corpus.shards import INDEX, Shards
from fontmill_jobs.corpus.stages.crawl import read_sources
from fontmill_jobs.corpus.stages.parse import last_listing, stop_if_same_contents
from fontmill_jobs.run import Run
from fontmill_jobs.staleness import WouldBuild
from fontmill_schemas.facts import CorpusFacts

TOTALS = f"SELECT count(*), coalesce(sum(least(greatest(size, {FILE_WEIGHT[0]}), {FILE_WEIGHT[1]})), 0)"
CRAWLED_EARLIER = f"{TOTALS} FROM (SELECT size_bytes AS size FROM documents WHERE uri LIKE 'http%')"
UNPARSED = f"""
    {TOTALS} FROM (
        SELECT {", ".join(IDENTITY)}, bool_or(is_reread) AS is_reread
        FROM read_parquet($files) WHERE outcome = 'stored' GROUP BY ALL
    ) AS listed ANTI JOIN (FROM parsed WHERE NOT list_contains($again, status)) AS settled
    ON {" AND ".join(f"listed.{name} = settled.{name}" for name in IDENTITY)} AND NOT is_reread
"""


@dataclass
class Survey:
    web: dict[str, Counter[str]] = field(default_factory=dict)
    """The sources to crawl. For a list of URLs, how many it has on each host."""
    found: Counter[str] = field(default_factory=Counter)
    """The files under each of the other sources."""
    lost: Counter[str] = field(default_factory=Counter)
    """How many fewer each has than it had for the latest version."""
    excluded: int = 0
    """Files that the exclusions name. Their copies are known only once they are read."""
    new_files: int = 0
    new_weight: int = 0
    """In bytes, as `parsing` weighs them."""

    def take(self, run: Run, draft: Draft) -> None:
        """Stands in for the rebuild's first stages, and like them ends in `Unchanged` or `WouldBuild`."""
        crawled, store = read_sources(run, draft), draft.store
        sources = crawled.registry.documents
        self.web = {each: _hosts(each) for each in sources if is_crawled(each) and not each.startswith(COMMON_CRAWL)}
        exclusions = ExcludedContent(run.lake, crawled.registry).exclusions
        # With nothing to fetch, the crawler only turns sources into listing tasks.
        stored = [each for each in sources if each not in self.web]
        tasks = crawl_sources(stored, store, "", replace(run.settings.crawl, refetch_truncated=False), exclusions)
        pdfs = list_sources(run, draft.scratch("pdfs"), tasks, PDF_SUFFIXES, exclusions)
        fonts = list_sources(run, draft.scratch("fonts"), crawled.registry.fonts, FONT_SUFFIXES, exclusions)
        self.found.update({source_of(task): count for task, count in (pdfs.found | fonts.found).items()})
        self.excluded = len(pdfs.excluded) + len(fonts.excluded)
        if latest := run.lake.latest("corpus"):
            before = latest.facts(CorpusFacts).files
            self.lost = Counter({each: before.get(each, 0) for each in stored + crawled.registry.fonts}) - self.found
        self._count_unparsed(run, pdfs, shards := document_shards(store, run.settings.detect))
        self._count_unparsed(run, fonts, font_shards(store))
        if not self.web:
            require_files(run, sources + crawled.registry.fonts, pdfs, fonts)
            if not self.new_files and (contents := last_listing(run, exclusions, pdfs, fonts).contents()):
                stop_if_same_contents(run, draft, crawled, contents)
        elif (run.force or not shards.keys()) and latest:
            with connect() as db:
                attach(db, latest, "documents")
                [(files, weight)] = db.sql(CRAWLED_EARLIER).fetchall()
            self.found["earlier crawls"] = files
            self._add(files, weight)
        raise WouldBuild

    def _count_unparsed(self, run: Run, listing: Listing, shards: Shards) -> None:
        if not listing.rows:
            return
        schema = pa.schema(INDEX.field(name) for name in (*IDENTITY, "status"))
        tables = (rows for _, rows in scan_shards(shards.store, schema.names, shards.folder))
        batches = (batch for rows in tables for batch in rows.to_batches())
        with connect(run.settings.gate.memory_limit) as db:
            db.register("parsed", pa.RecordBatchReader.from_batches(schema, batches))
            values = {"files": shards.store.duckdb_paths(db, listing.keys), "again": list(statuses_to_retry(run))}
            [(files, weight)] = db.execute(UNPARSED, values).fetchall()
        self._add(files, weight)

    def _add(self, files: int, weight: int) -> None:
        self.new_files += files
        self.new_weight += weight


def _hosts(source: str) -> Counter[str]:
    entries = read_list(source, URL_COLUMNS)[0] if is_url_list(source) else []
    return Counter(str(url.host) for url in {urls.parse(entry) for entry in entries} if url)
