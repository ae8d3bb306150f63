"""fontmill train"""

import argparse

from fontmill_jobs.cli.run import add_accept_change
from fontmill_jobs.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    models = parser.add_subparsers(dest="model", required=True, metavar="MODEL")
    pairing = models.add_parser("pairing", help="the font pairing methods")
    pairing.add_argument("--pairs", dest="pairing.pairs", metavar="CSV", help="your own list: header,body")
    pairing.add_argument(
        "--from-corpus", dest="pairing.from_corpus", action="store_const", const=True, help="forget that list"
    )
    pairing.add_argument("--votes", dest="pairing.votes", metavar="CSV", help="people's votes on pairings")
    pairing.add_argument("--fonts", action="append", default=[], metavar="DIR", help="add font files first")
    text = models.add_parser("text", help="fonts for a text")
    text.add_argument("--data", dest="text.data", metavar="DIR", help="texts with people's votes on fonts")
    text.add_argument(
        "--from-corpus",
        dest="text.from_corpus",
        action="store_const",
        const=True,
        help="learn from the corpus's headers",
    )
    readability = models.add_parser("readability", help="fonts for a reader")
    readability.add_argument("--data", dest="readability.data", metavar="DIR", help="a reading study")
    models.add_parser("encoder", help="the font encoder, on the lake's fonts")
    for model in models.choices.values():
        add_accept_change(model)


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill.errors import FontmillError
    from fontmill_jobs.cli.console import chatter_to_log
    from fontmill_jobs.cli.summary import print_summary
    from fontmill_jobs.corpus.sources import add_sources
    from fontmill_jobs.run import Run
    from fontmill_jobs.steps import PIPELINE, run_job

    run = Run(settings, args.accept_change)
    fonts = getattr(args, "fonts", [])
    add_sources(run.lake, fonts=fonts)
    with chatter_to_log(run.lake) as log:
        outcomes = [run_job(run, job) for job in (*(PIPELINE["features"] if fonts else ()), f"train_{args.model}")]
    if outcomes[-1].state == "skipped":  # here the model is all that was asked for
        raise FontmillError(f"No {args.model} model was trained: {outcomes[-1].reason}")
    print_summary(run.lake, outcomes, log)
