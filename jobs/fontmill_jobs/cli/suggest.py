"""`fontmill suggest`: recommends fonts that pair with a given one. `suggest_models.py` handles texts and readers."""

import argparse

from fontmill.errors import FontmillError
from fontmill_jobs.cli import suggest_models
from fontmill_jobs.cli.questions import add_list_arguments, filters_in, print_answer
from fontmill_jobs.settings import Settings
from fontmill_schemas.corpus.columns import TASKS
from fontmill_schemas.pairing import BLEND, METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--header", metavar="F", help="a font's name or file, to find partners for")
    given.add_argument("--body", metavar="F", help="a font's name or file, to find headers for")
    given.add_argument("--subheader", metavar="F", help="likewise, for a sub-header")
    parser.add_argument("--task", type=_name, choices=TASKS, default=TASKS[0], help="what --header seeks")
    parser.add_argument(
        "--method", type=_name, choices=METHODS, action="append", help="default: blend; repeat it to compare"
    )
    parser.add_argument(
        "--contrast",
        type=float,
        default=0.5,
        metavar="X",
        help="from 0, for harmony, to 1, for contrast (default: 0.5)",
    )
    parser.add_argument("--no-popular", action="store_true", help="leave out the commonest choices")
    add_list_arguments(parser)
    suggest_models.add_arguments(parser)


def execute(args: argparse.Namespace, settings: Settings) -> None:
    if suggest_models.is_asked(args):
        suggest_models.answer(args, settings.lake)
    elif args.header is None and args.body is None and args.subheader is None:
        raise FontmillError("Say what to suggest fonts for: --header, --body, --text or --age.")
    else:
        _pairs(args, settings.lake)


def _name(text: str) -> str:
    return text.lower().replace("-", "_")


def _pairs(args: argparse.Namespace, lake: str) -> None:
    from fontmill.fallback import LakeOrBundle
    from fontmill.pairing.recommender import Suggestion

    body, task = (args.body, args.task) if args.subheader is None else (args.subheader, TASKS[1])
    models = LakeOrBundle(lake, args.bundle)
    recommender = models.choose("pairing", args.header or body).pairing()
    options = {"top": args.top, "task": task, "popular": not args.no_popular, "contrast": args.contrast}
    suggestions = [
        suggestion
        for method in dict.fromkeys(args.method or [BLEND])
        for suggestion in recommender.suggest(args.header, body, method=method, **options, **filters_in(args))
    ]
    if suggestions and args.specimen:
        from fontmill.pairing.specimen import write_specimen

        names = sorted({name for suggestion in suggestions for name in suggestion.header_and_partner})
        faces = recommender.library.glyphs(names, args.header_text + args.body_text)
        write_specimen(args.specimen, suggestions, faces, args.header_text, args.body_text)
    shown = ("rank", "recommended_font", "score", "query_font", *["method"] * bool(args.method), "reason")
    print_answer(args, Suggestion._fields, [suggestion._asdict() for suggestion in suggestions], models.notes, shown)
