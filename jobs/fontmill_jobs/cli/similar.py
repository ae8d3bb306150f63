"""`fontmill similar`: finds a font's look-alikes, or replacements for it that will not reflow a page."""

import argparse

from fontmill_jobs.cli.questions import add_list_arguments, filters_in, print_answer
from fontmill_jobs.settings import Settings

SHOWN = ("rank", "recommended_font", "similarity", "width_ratio", "has_same_widths", "query_font")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("font", metavar="FONT", help="a font's name or file")
    parser.add_argument("--same-widths", action="store_true", help="all the faces whose letters are exactly as wide")
    add_list_arguments(parser)
    parser.set_defaults(top=None)


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill.catalogue.similar import LookAlike
    from fontmill.catalogue.specimen import font_card, write_cards
    from fontmill.fallback import LakeOrBundle

    models = LakeOrBundle(settings.lake, args.bundle)
    source = models.choose("features", args.font)
    found = source.similar(args.font, top=args.top, same_widths=args.same_widths, **filters_in(args))
    if found and args.specimen:
        captions = {found[0].query_font: "The font that was given"}
        captions |= {each.recommended_font: f"{each.rank}: similarity {each.similarity:.2f}" for each in found}
        cards = [font_card(font, caption, args.header_text, args.body_text) for font, caption in captions.items()]
        write_cards(args.specimen, cards, source.library().glyphs(list(captions), args.header_text + args.body_text))
    print_answer(args, LookAlike._fields, [each._asdict() for each in found], models.notes, SHOWN)
