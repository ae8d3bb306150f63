"""The second stage of a rebuild: lists the sources, parses what is new, and records what became of each file."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module

import msgspec
from pyspark.sql import DataFrame

from fontmill.fonts.glyph import FONT_SUFFIXES
from fontmill.lake.registry import UserFile
from fontmill.lake.version import Draft
from fontmill.sources.exclusions import Exclusions
from fontmill.sources.kinds import PDF_SUFFIXES
from fontmill.sources.listing import source_of
from fontmill.sources.range_client import RangeClient
from fontmill_jobs.corpus import inventory
from fontmill_jobs.corpus.checks import input_checks
from fontmill_jobs.corpus.excluded_content import ExcludedContent
from fontmill_jobs.corpus.excluded_files import note_copies, note_listed, without_excluded_names
from fontmill_jobs.corpus.extraction import Extraction, document_parser, parse_font_file
from fontmill_jobs.corpus.last_listing import LastListing
from fontmill_jobs.corpus.listing import Listing, list_sources, require_files
from fontmill_jobs.corpus.parsing import parse_listed
from fontmill_jobs.corpus.shard_folders import document_shards, font_shards
from fontmill_jobs.corpus.shards import SHARD_LIST
from fontmill_jobs.corpus.stages.crawl import Crawled
from fontmill_jobs.corpus.summary import summarise_files
from fontmill_jobs.corpus.turnover import NO_TURNOVER, record_turnover
from fontmill_jobs.run import Run
from fontmill_jobs.spark.session import fit_shuffles
from fontmill_jobs.staleness import Unchanged, digest, is_intact, stop_if_unchanged
from fontmill_schemas.corpus.fonts import FONT_FILES
from fontmill_schemas.facts import CorpusFacts


class Parsed(msgspec.Struct):
    document_shards: str
    font_shards: str
    aliases: list[UserFile]


def parse_documents(run: Run, draft: Draft, crawled: Crawled) -> Parsed:
    excluded = ExcludedContent(run.lake, crawled.registry)
    excluded.search_lake()
    try:
        _parse_and_record(run, draft, crawled, excluded)
    except Unchanged:
        draft.manifest.notices = [NO_TURNOVER, *crawled.notices, *excluded.unmatched()]
        raise
    draft.manifest.notices += [*crawled.notices, *excluded.unmatched()]
    summarise_files(draft)
    previous = run.lake.latest(draft.dataset)
    if previous and not previous.manifest.is_sample and is_intact(previous):
        record_turnover(draft, previous, excluded.exclusions.digests, run.settings.gate.memory_limit)
    return Parsed(
        document_shards(draft.store, run.settings.detect).folder, font_shards(draft.store).folder, crawled.aliases
    )


def _parse_and_record(run: Run, draft: Draft, crawled: Crawled, excluded: ExcludedContent) -> None:
    pdfs, fonts = _list(run, draft, crawled, excluded.exclusions)
    note_listed(run, excluded, [*pdfs.excluded, *fonts.excluded, *excluded.named_files()])
    exclusions = excluded.exclusions
    last = last_listing(run, exclusions, pdfs, fonts)
    if not (run.retry_failed or run.reread) and (contents := last.contents()):
        stop_if_same_contents(run, draft, crawled, contents)

    if not run.is_resumable:  # the gates will run in this process, and Java is still warming up
        import_module("fontmill_jobs.gate.checkpoint")
    with _parse(run, draft, pdfs, fonts, exclusions) as resolved:
        note_listed(run, excluded, pdfs.excluded_members)  # only parsing shows what a portfolio holds
        if excluded.exclusions.digests == exclusions.digests:
            with draft.timed("inventory"), run.progress.stage("Recording the outcomes"):
                for frame in resolved:
                    note_copies(excluded, frame)
                _record(run, draft, crawled, resolved, (pdfs.rows, fonts.rows), last)
            return
    # Parsing found an excluded member of a portfolio. Its content may also lie elsewhere, so start again.
    _parse_and_record(run, draft, crawled, excluded)


def last_listing(run: Run, exclusions: Exclusions, pdfs: Listing, fonts: Listing) -> LastListing:
    parser = document_shards(run.lake.store, run.settings.detect).folder
    return LastListing(run.lake.store, digest(parser, exclusions.fingerprint, pdfs.digest, fonts.digest))


def _list(run: Run, draft: Draft, crawled: Crawled, exclusions: Exclusions) -> tuple[Listing, Listing]:
    registry = crawled.registry
    sources = registry.documents + registry.fonts
    run.spark_context  # noqa: B018  # started here, so that it is not timed as listing
    with draft.timed("list"), run.progress.stage("Listing sources"):
        pdfs = list_sources(run, draft.scratch("pdfs"), crawled.to_list, PDF_SUFFIXES, exclusions)
        fonts = list_sources(run, draft.scratch("fonts"), registry.fonts, FONT_SUFFIXES, exclusions)
    require_files(run, sources, pdfs, fonts)
    found = pdfs.found + fonts.found
    counts = {source_of(each): found[each] for each in crawled.to_list + registry.fonts}
    draft.record(CorpusFacts(sources, {source: count for source, count in counts.items() if source in sources}))
    return pdfs, fonts


@contextmanager
def _parse(run: Run, draft: Draft, pdfs: Listing, fonts: Listing, exclusions: Exclusions) -> Iterator[list[DataFrame]]:
    """What became of each PDF and, if there are any, of each font file."""
    store, settings = draft.store, run.settings
    max_bytes, web_archive = settings.parse.max_file_mb * 10**6, RangeClient(settings.crawl, store)
    of_pdfs = Extraction(document_parser(settings.detect), max_bytes, exclusions.digests, web_archive)
    of_fonts = Extraction(parse_font_file, max_bytes, exclusions.digests)
    parses = [parse_listed(run, pdfs, document_shards(store, settings.detect), of_pdfs, exclusions, "PDFs")]
    if fonts.rows:
        parses.append(parse_listed(run, fonts, font_shards(store), of_fonts, exclusions, "font files"))
    with ExitStack() as cached:
        with draft.timed("parse"):
            fit_shuffles(run.spark, pdfs.rows + fonts.rows)
            resolved = [cached.enter_context(parse) for parse in parses]
        parsed = pdfs.parsed + fonts.parsed
        draft.manifest.metrics |= {"parse.files": parsed["files"], "parse.megabytes": round(parsed["weight"] / 1e6, 1)}
        yield resolved


def _record(
    run: Run, draft: Draft, crawled: Crawled, resolved: list[DataFrame], counts: tuple[int, int], last: LastListing
) -> None:
    """Writes the tables of documents, locations and font files, unless a version already holds the same."""
    files = [without_excluded_names(inventory.with_outcomes(frame)) for frame in resolved]
    totals = [inventory.summarise(frame) for frame in files]
    contents = [each.digest for each in totals]
    last.remember(None if any(each.unreadable for each in totals) else contents)
    stop_if_same_contents(run, draft, crawled, contents)

    pdf_count, font_count = counts
    draft.manifest.checks = list(input_checks(run, draft, totals[0].tried, totals[0].failed))
    draft.write_file(SHARD_LIST, msgspec.json.encode([shard for each in totals for shard in each.shards]))
    draft.manifest.notices += inventory.write_documents(files[0], draft, pdf_count, crawled.metadata_join())
    if font_count:
        inventory.write_font_files(files[1], draft, font_count)
    else:
        draft.write_part(FONT_FILES, 0, [])


def stop_if_same_contents(run: Run, draft: Draft, crawled: Crawled, contents: list[str]) -> None:
    """The sources count too, since a document's publisher depends on them."""
    others = contents, crawled.registry.documents, crawled.aliases, crawled.metadata
    stop_if_unchanged(run, draft, {"detect": run.settings.detect}, *others)
