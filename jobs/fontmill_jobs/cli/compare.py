"""`fontmill compare`: shows what differs between two versions."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fontmill.errors import FontmillError
from fontmill_jobs.cli.output import add_format, print_rows
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from fontmill.lake.version import Version

HEADLINE_METRICS = ("accuracy", "recall_at_10")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help="corpus, encoder, features, pairing, text or readability")
    parser.add_argument(
        "ids", nargs="*", metavar="VERSION", help="two, or one to set against the latest (default: the two newest)"
    )
    parser.add_argument("--all", action="store_true", help="show every score, and what is the same in both")
    add_format(parser)


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill.lake.lake import Lake

    lake = Lake(settings.lake)
    latest = lake.require(args.dataset)
    versions = [lake.find(name, latest.dataset) for name in args.ids] or lake.versions(latest.dataset)[-2:]
    if len(args.ids) == 1:
        versions.append(latest)
    if len(versions) != 2:
        raise FontmillError(f"It takes two versions of {latest.dataset} to compare, and there are {len(versions)}.")
    first, second = (dict(_facts(version, args.all)) for version in versions)
    rows = [(*name, first.get(name), second.get(name)) for name in first | second]
    shown = [row for row in rows if args.all or row[2] != row[3]]
    print_rows(("kind", "name", "first", "second"), shown, args.format)
    if len(shown) < len(rows):
        print(f"{len(rows) - len(shown)} more are the same in both. --all shows them.", file=sys.stderr)


def _facts(version: Version, is_full: bool) -> Iterator[tuple[tuple[str, str], Any]]:
    manifest = version.manifest
    yield ("version", "id"), version.id
    yield ("version", "code"), manifest.code_version
    yield ("version", "is_sample"), manifest.is_sample
    recorded = {"input": manifest.inputs, "logic": manifest.logic, "setting": manifest.settings, "rows": manifest.rows}
    for kind, values in recorded.items():
        yield from (((kind, name), value) for name, value in _flat(values))
    for table in (name for name in manifest.rows if name.endswith("_scores")):
        scores = version.table(table).to_pylist()
        headlines = [score for score in scores if score["metric"] in HEADLINE_METRICS]
        for score in headlines if version.dataset == "pairing" and not is_full else scores:
            value, low, high = (score.pop(column) for column in ("value", "low", "high"))
            estimate = f"{value:.4g}" + ("" if low is None else f" [{low:.4g}, {high:.4g}]")
            yield ("score", " ".join(label for label in score.values() if isinstance(label, str))), estimate


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        yield from (_flat(value, f"{prefix}{name}.") if isinstance(value, Mapping) else [(prefix + name, value)])
