"""`fontmill audit`: draws detected pairs on their pages, and scores them against labels."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fontmill.errors import FontmillError
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from fontmill.audit.labels import Labels
    from fontmill.audit.sampling import AuditedDocument
    from fontmill.isolation import Limits
    from fontmill.sources.location import Location

MOST_PAGES = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="*", metavar="PDF", help="files, folders or archives to parse now (default: the lake's corpus)"
    )
    parser.add_argument("--labels", type=Path, metavar="FILE", help="labelled pages: print precision and recall")
    parser.add_argument("--pages", type=int, default=48, metavar="N", help="pages on the sheet (default: 48)")
    parser.add_argument("--seed", type=int, default=0, help="another number draws other pages")
    parser.add_argument(
        "--output", "-o", type=Path, default=Path("audit.html"), metavar="FILE", help="default: audit.html"
    )


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill.api import open_lake
    from fontmill.audit.labels import read_labels
    from fontmill.audit.pictures import PageRenderer, locate
    from fontmill.audit.sampling import documents_in, sample_pages, some_documents_with_pairs
    from fontmill.audit.sheet import render_sheet
    from fontmill.isolation import Failure, Limits, isolated

    if not 0 <= args.pages <= MOST_PAGES:
        raise FontmillError(f"--pages must be from 0 to {MOST_PAGES}.")
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise FontmillError(f"{args.output} must end in .html.")
    labels = read_labels(args.labels) if args.labels else {}
    limits = Limits(settings.parse.deadline_seconds, settings.parse.max_memory_mb)
    if args.sources:
        documents, locations = _parse_now(args.sources, settings, limits)
    else:
        lake = open_lake(settings.lake).lake
        corpus = lake.require("corpus")
        documents = documents_in(corpus, labels or some_documents_with_pairs(corpus, args.pages, args.seed))
    metrics = _metrics(documents, labels) if labels else []
    for line in metrics:
        print(line)

    samples = sample_pages(documents, labels, args.pages, args.seed)
    if not args.sources:
        locations = locate(lake.store, {sample.uri for sample in samples})
    wanted = [(locations[each.uri], each.document_id, each.page) for each in samples if each.uri in locations]
    results = isolated(PageRenderer(settings.parse.max_file_mb * 10**6), wanted, limits)
    taken = iter([result.reason if isinstance(result, Failure) else result for _, result in results])
    pictures = [next(taken) if each.uri in locations else "The file is not at hand" for each in samples]
    args.output.write_text(render_sheet(samples, pictures, metrics), encoding="utf-8")
    print(f"Pages on the sheet: {len(samples)}, in {args.output.resolve()}")


def _parse_now(
    sources: Sequence[str], settings: Settings, limits: Limits
) -> tuple[dict[str, AuditedDocument], dict[str, Location]]:
    """Documents by document id, and locations by URI. Nothing is written to the lake."""
    import msgspec

    from fontmill.audit.pictures import member_location
    from fontmill.audit.sampling import AuditedDocument
    from fontmill.isolation import Failure, isolated
    from fontmill.pdf.records import ParsedDocument
    from fontmill.sources.kinds import PDF_SUFFIXES
    from fontmill.sources.listing import every_location, is_crawled
    from fontmill.sources.names import normalise
    from fontmill_jobs.corpus.extraction import Extraction, document_parser
    from fontmill_jobs.progress import Progress
    from fontmill_schemas.statuses import LocationOutcome

    places = [normalise(source) for source in sources]
    if crawled := [place for place in places if is_crawled(place)]:
        raise FontmillError(f"{crawled[0]} has to be crawled. Give it to `fontmill run`, then audit the lake.")
    listed = (each for place in places for each in every_location(place, PDF_SUFFIXES))
    locations = {each.uri: each for each in listed if each.outcome == LocationOutcome.STORED}
    if not locations:
        raise FontmillError(f"No PDF was found in {', '.join(places)}.")

    documents: dict[str, AuditedDocument] = {}
    statuses: Counter[str] = Counter()
    extraction = Extraction(document_parser(settings.detect), settings.parse.max_file_mb * 10**6)

    def parse(batch: list[Location]) -> list[Location]:
        """Returns the members of any portfolios among them."""
        members = []
        for location, (note, result) in zip(batch, isolated(extraction, batch, limits), strict=True):
            fields = result._asdict() if isinstance(result, Failure) else msgspec.msgpack.decode(result)
            statuses[fields["status"]] += 1
            members += [member_location(location, name) for name in fields.get("members", ())]
            if note:
                parsed = msgspec.convert(fields | {"faces": {}}, ParsedDocument)
                documents.setdefault(note[0], AuditedDocument(location.uri, parsed))
        return members

    with Progress().stage("Parsing PDFs", len(locations), "files", statuses.total):
        members = parse(list(locations.values()))
    parse(members)
    locations |= {member.uri: member for member in members}
    print(", ".join(f"{count} {status}" for status, count in statuses.most_common()), file=sys.stderr)
    return documents, locations


def _metrics(documents: dict[str, AuditedDocument], labels: Labels) -> list[str]:
    from fontmill.audit.labels import precision_and_recall, tally

    known = sorted(labels.keys() & documents.keys())
    if not known:
        raise FontmillError("None of the labelled documents is among these: no `sha256` matches a file's content.")
    tallies = [
        tally(labels[digest], documents[digest].parsed.fonts, documents[digest].parsed.header_body_pairs)
        for digest in known
    ]
    right, found, wanted = map(sum, zip(*tallies, strict=True))
    precision, recall = precision_and_recall(tallies)
    return [
        f"Header/body pairs on {sum(len(labels[digest]) for digest in known)} labelled pages, in {len(known)} of the "
        f"{len(labels)} labelled documents, with 95% intervals:",
        f"precision {precision:.1%}: {right} of {found} pairs are right",
        f"recall {recall:.1%}: {right} of {wanted} pages with a heading and paragraphs have a right pair",
    ]
