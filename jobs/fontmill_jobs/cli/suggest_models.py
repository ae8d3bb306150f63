"""`fontmill suggest --text`, `--age` and `--rows`: recommends fonts for a text, a reader, or each row of a file."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from fontmill.errors import FontmillError, UnknownFont
from fontmill_jobs.cli.questions import filters_in, print_answer

if TYPE_CHECKING:
    from fontmill.advice import Advice
    from fontmill.fallback import LakeOrBundle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for a text or a reader")
    group.add_argument("--text", metavar="T", help="a header's words, to find fonts for")
    group.add_argument("--age", type=float, metavar="N", help="the reader's age, to find or order bodies by")
    group.add_argument("--reading-speed", type=float, metavar="N", help="self-reported, on the study's scale")
    group.add_argument("--reading-frequency", type=float, metavar="N", help="likewise")
    group.add_argument(
        "--rows", type=Path, metavar="FILE", help="CSV or Parquet with a text, header, body or age column"
    )


def is_asked(args: argparse.Namespace) -> bool:
    return any(
        getattr(args, name) is not None for name in ("text", "age", "reading_speed", "reading_frequency", "rows")
    )


def answer(args: argparse.Namespace, lake: str) -> None:
    from fontmill.advice import Advice, Adviser
    from fontmill.fallback import LakeOrBundle
    from fontmill.questions import Question, read_questions
    from fontmill.readability.recommender import Reader

    _refuse_other_flags(args)
    reader = None if args.age is None else Reader(args.age, args.reading_speed, args.reading_frequency)
    asked = Question(args.text, reader, args.header, args.body)
    questions = read_questions(args.rows, asked) if args.rows else [asked]

    models = LakeOrBundle(lake, args.bundle)
    adviser = Adviser(models, args.top, not args.no_popular, args.contrast, **filters_in(args))
    records, answers = [], adviser.answer(questions)
    for row, question in enumerate(questions, 1):
        try:
            found = next(answers)
        except UnknownFont as error:
            raise FontmillError(f"{args.rows}, data row {row}: {error}" if args.rows else str(error)) from None
        age = question.reader and question.reader.age
        given = {"row": row, "text": question.text, "age": age} if args.rows else {}
        records += [given | advice._asdict() for advice in found]
    if args.specimen and found:
        _draw(args, models, found)
    columns = (*("row", "text", "age") * bool(args.rows), *Advice._fields)
    print_answer(args, columns, records, models.notes)


def _refuse_other_flags(args: argparse.Namespace) -> None:
    for name in ("subheader", "method"):
        if getattr(args, name) is not None:
            raise FontmillError(f"--{name} does not go with --text, --age or --rows.")
    if args.task != "header_body":
        raise FontmillError("--task does not go with --text, --age or --rows.")
    if args.specimen and args.rows:
        raise FontmillError("A specimen shows one answer, so --specimen does not go with --rows.")
    if args.age is None and (args.reading_speed, args.reading_frequency) != (None, None):
        raise FontmillError("A reader needs an --age.")


def _draw(args: argparse.Namespace, models: LakeOrBundle, found: list[Advice]) -> None:
    """A header is shown in the text that it was chosen for, and any other font in a paragraph too."""
    from fontmill.catalogue.specimen import font_card, write_cards

    headline = args.header_text or args.text or ""
    cards = [
        font_card(
            advice.recommended_font,
            f"{advice.kind} {advice.rank}" + f": {advice.reason}" * bool(advice.reason),
            headline,
            None if advice.kind in ("header", "voted") and not args.body_text else args.body_text,
        )
        for advice in found
    ]
    dataset = "features" if args.text is None else "text"
    library = models.choose(dataset).library(dataset)
    library.select(args.only)  # so that it knows the font files
    write_cards(
        args.specimen, cards, library.glyphs([each.recommended_font for each in found], headline + args.body_text)
    )
