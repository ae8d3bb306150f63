"""The entry point. Only the chosen command's module is imported, so that help and errors come at once.

A command's module has `add_arguments(parser)` and `execute(args, settings)`, which may return an exit code.
An argument whose `dest` is dotted, like `pairing.pairs`, is that setting.
"""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from fontmill.errors import FontmillError

COMMANDS = {
    "run": "build the corpus, the features and the models",
    "train": "retrain one model",
    "suggest": "recommend fonts for a header, a body, a text or a reader",
    "similar": "find a font's look-alikes, or replacements with the same widths",
    "study": "collect people's votes and readings, to train on",
    "export": "write the recommendations, and a bundle of the models that needs no lake",
    "sql": "query the lake's tables with DuckDB",
    "path": "print the folder of a table's latest version",
    "catalog": "print the tables' DDL for Athena, Trino or Spark, or update AWS Glue",
    "report": "write the HTML report",
    "status": "show versions, what is stale, and failures",
    "sources": "list, add or remove the lake's sources",
    "audit": "draw the detected pairs on sampled pages",
    "compare": "put two versions' settings and scores side by side",
    "promote": "make a version the latest",
    "prune": "delete old versions and orphaned files",
    "datasets": "download a public dataset",
    "airflow": "start Airflow's scheduler and UI on loopback, with the DAGs",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a font's name may lie outside the terminal's code page
    try:
        exit_code = _execute(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return exit_code or 0
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (FontmillError, OSError) as error:
        from fontmill_jobs.cli.output import printable

        print("fontmill:", "\n".join(map(printable, str(error).splitlines())), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("fontmill: interrupted. What was published is whole, and the next run resumes.", file=sys.stderr)
        return 130
    return 0


def command() -> None:
    """The `fontmill` script."""
    exit_code = main()
    gc.freeze()  # or Python would end by searching the libraries' millions of objects for garbage
    sys.exit(exit_code)


def _execute(argv: Sequence[str]) -> int | None:
    # Parsed separately, so that these flags work both before and after the command.
    common = argparse.ArgumentParser(prog="fontmill", add_help=False, allow_abbrev=False)
    common.add_argument("--lake", help="a folder or s3://bucket/prefix (default: ./lake)")
    common.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="override a setting")
    shared, rest = common.parse_known_args(argv)

    parser = argparse.ArgumentParser(
        prog="fontmill", description="Learns typography from documents.", parents=[common], allow_abbrev=False
    )
    parser.add_argument("--version", action="store_true", help="print fontmill's version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, parents=[common], allow_abbrev=False)
        if rest[:1] == [name]:
            module = import_module(f"fontmill_jobs.cli.{name}")
            module.add_arguments(command)
    args = parser.parse_args(rest)
    if args.version:
        print(import_module("importlib.metadata").version("fontmill"))
    elif args.command is None:
        parser.print_help()
    else:
        from fontmill_jobs.cli.console import warnings_on_screen
        from fontmill_jobs.settings import load_settings

        if unpaired := [item for item in shared.set if "=" not in item]:
            raise FontmillError(f"--set takes NAME=VALUE, not {unpaired[0]!r}.")
        flags = {name: value for name, value in vars(args).items() if "." in name} | {"lake": shared.lake}
        overrides = dict(item.split("=", 1) for item in shared.set)
        with warnings_on_screen():
            return module.execute(args, load_settings(overrides | {n: v for n, v in flags.items() if v is not None}))
    return None
