"""`fontmill prune`: deletes old versions, and erases excluded documents."""

import argparse
import sys
from typing import TYPE_CHECKING

from fontmill.errors import FontmillError
from fontmill.lake.settings import RetentionSettings
from fontmill_jobs.cli.options import hours
from fontmill_jobs.cli.output import print_rows, printable
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from fontmill.lake.lake import Lake
    from fontmill.sources.exclusions import Exclusions

KEEP = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", type=int, metavar="N", help="keep each dataset's N newest versions")
    parser.add_argument("--keep-days", type=float, metavar="DAYS", help="keep the versions of the last DAYS days")
    parser.epilog = f"With neither --keep nor --keep-days, the `retention` settings apply, or else --keep {KEEP}."
    parser.add_argument("--dry-run", action="store_true", help="only list what would go")
    parser.add_argument(
        "--abandoned-after",
        type=hours,
        default="240",
        metavar="HOURS",
        help="age at which an unfinished run counts as killed, whatever its signs of life (default: 240)",
    )
    parser.add_argument(
        "--erase-excluded", action="store_true", help="also erase the captures and parses of excluded documents"
    )


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill.lake.lake import Lake
    from fontmill.lake.registry import KEY, read_registry
    from fontmill_jobs import prune
    from fontmill_jobs.corpus.excluded_content import ExcludedContent

    rules = _rules(args, settings.retention)
    lake = Lake(settings.lake)
    if not (lake.published() or lake.store.get(KEY) or lake.store.folders("staging")):
        raise FontmillError(f"There is no lake in {lake.store.root}. Try `fontmill run`, or another --lake.")
    removals, busy = prune.plan(lake, rules, args.abandoned_after)
    for dataset, draft in busy.items():
        print(f"Skipped the {dataset}: the run that builds {draft} is alive, or waits for a worker.", file=sys.stderr)
    if args.dry_run:
        print_rows(prune.Removal._fields, removals)
        return

    content = None
    if args.erase_excluded:  # first, since the old versions record which content each excluded name had
        content = ExcludedContent(lake, read_registry(lake.store))
        content.search_lake()
    print(prune.remove(lake, removals, settings))
    if content:
        for sentence in content.unmatched():
            print(printable(sentence))
        if "corpus" in busy:
            raise FontmillError("Nothing was erased, since a corpus is being built. Wait, or see --abandoned-after.")
        _erase(lake, content.exclusions)


def _rules(args: argparse.Namespace, configured: RetentionSettings) -> RetentionSettings:
    if (args.keep or 0) < 0:
        raise FontmillError("--keep can't be negative.")
    if not 0 <= (args.keep_days or 0) <= 36_500:
        raise FontmillError("--keep-days must lie between 0 and 36,500.")
    choices = RetentionSettings(args.keep, args.keep_days), configured, RetentionSettings(KEEP)
    return next(rules for rules in choices if rules.has_rule)


def _erase(lake: Lake, exclusions: Exclusions) -> None:
    from fontmill_jobs.corpus.erasing import erase_excluded

    captures, parses, versions = erase_excluded(lake, exclusions)
    print(f"Erased {captures} captures and {parses} parses of excluded documents.")
    if versions:
        raise FontmillError(
            f"These corpus versions still describe excluded documents: {', '.join(v.id for v in versions)}. "
            "Versions never change, so run `fontmill run`, retrain an encoder of your own if you have one, "
            "and then run `fontmill prune --keep 1 --erase-excluded`."
        )
