"""fontmill sources"""

import argparse
import os
import sys

from fontmill_jobs.cli.output import add_format, print_rows
from fontmill_jobs.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    add_format(actions.add_parser("list", help="the default"), default=argparse.SUPPRESS)
    add_source_arguments(actions.add_parser("add", help="remember sources for the next run"))
    actions.add_parser("remove", help="forget them").add_argument("sources", nargs="+", metavar="SOURCE")


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="*", metavar="SOURCE", help="a folder, PDF, archive, s3:// prefix, URL or list of URLs"
    )
    parser.add_argument("--fonts", action="append", default=[], metavar="DIR", help="a folder of font files")
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="FILE", help="a list of URLs, paths or digests to keep out"
    )


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill.lake.lake import Lake
    from fontmill.lake.registry import forget, read_registry
    from fontmill_jobs.corpus.sources import add_sources

    lake = Lake(settings.lake)
    if args.action == "add":
        add_sources(lake, args.sources, args.fonts, args.exclude)
    elif args.action == "remove":
        known = [place for _, place in read_registry(lake.store).entries()]
        for typed in args.sources:
            # The source may be gone from the disk by now, so it is matched by name alone.
            spellings = (typed, typed.rstrip("/"), os.path.abspath(typed), os.path.realpath(typed))  # noqa: PTH100
            forget(lake.store, next((place for place in spellings if place in known), typed))
        print("The next run drops its documents. If they are many, it needs --accept-change.", file=sys.stderr)
    print_rows(("kind", "source"), read_registry(lake.store).entries(), args.format)
