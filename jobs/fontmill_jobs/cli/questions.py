"""The flags and the output that `suggest`, `similar` and `export` share."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fontmill_jobs.cli.output import add_format, print_rows, printable
from fontmill_schemas.faces import CATEGORIES

Record = dict[str, Any]
NOTHING_LEFT = "No font is left that suits the role and meets these options."


def add_only(parser: argparse.ArgumentParser) -> None:
    what = "choose among these: a folder of fonts, a file that lists names, or names with commas between them"
    parser.add_argument("--only", action="append", metavar="FONTS", help=what)
    parser.add_argument("--bundle", metavar="DIR", help="use what `fontmill export` wrote, in place of the lake")


def add_list_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--top", type=int, default=10, metavar="K", help="how many (default: 10)")
    add_only(parser)
    words: dict[str, Any] = {"action": "extend", "type": lambda text: text.split(","), "default": []}
    parser.add_argument("--category", metavar="C", help=f"any of these: {', '.join(CATEGORIES)}", **words)
    parser.add_argument("--tag", metavar="T", help="all of these styles, such as playful or geometric", **words)
    parser.add_argument("--specimen", type=Path, metavar="FILE", help="draw the answer to a .png or .svg file")
    parser.add_argument("--header-text", default="", metavar="T", help="your own words for the specimen's headers")
    parser.add_argument("--body-text", default="", metavar="T", help="likewise, for the text under them")
    add_format(parser)


def filters_in(args: argparse.Namespace) -> dict[str, Any]:
    return {"only": args.only, "category": args.category, "tag": args.tag}


def print_answer(
    args: argparse.Namespace,
    columns: Sequence[str],
    records: Sequence[Record],
    notes: Iterable[str],
    first: Sequence[str] = (),
) -> None:
    """A table leaves out the columns that say nothing or, if `first` is given, all but those and the sample's mark."""
    notes = [*notes]
    if any(record["is_sample"] for record in records):
        from fontmill_jobs.outcome import SAMPLE_NOTICE

        notes.append(SAMPLE_NOTICE)
    if not records:
        notes.append(NOTHING_LEFT)
    elif args.specimen:
        notes.append(f"The specimen is in {args.specimen}.")
    if args.format == "table":
        names = [*first, "is_sample"] if first else columns
        columns = [name for name in names if any(_says_something(record[name]) for record in records)]
    print_rows(columns, ([record[name] for name in columns] for record in records), args.format)
    for note in notes:
        print(printable(note), file=sys.stderr)


def _says_something(value: Any) -> bool:
    return value is not None and value is not False and value != ""
