"""Says what each of a bundle's models learned from, and what the owners of that data ask."""

from collections.abc import Iterator

from fontmill.bundle.bundle import Bundle
from fontmill.public_data import PUBLIC_DATASETS, STUDY_FONTS
from fontmill.text.labelled_texts import PUBLIC_FONTS
from fontmill.text.sentence_encoders import NO_ENCODER
from fontmill_schemas.facts import PairingFacts

TERMS_FILE = "TERMS.md"
_OWN_DATA = "The terms under which you hold that data apply to the model."
_SAMPLE = "**It learned from generated sample data, so its answers mean nothing.**"


def terms(bundle: Bundle) -> str:
    """Markdown, with a section for each model."""
    sections = {
        "features": ("The catalogue", _catalogue),
        "pairing": ("Pairing", _pairing),
        "text": ("Fonts for a text", _text),
        "readability": ("Fonts for a reader", _readability),
    }
    blocks = ["# Terms", "This page says what each model of the bundle learned from. It is not legal advice."]
    for dataset, version in bundle.versions.items():
        title, paragraphs = sections[dataset]
        blocks += [f"## {title}", *([_SAMPLE] if version.manifest.is_sample else paragraphs(bundle))]
    return "\n\n".join(blocks) + "\n"


def is_restricted(bundle: Bundle) -> bool:
    """Whether a model learned from public data whose owners do not allow commercial use."""
    return _has_public_votes(bundle) or _has_public_study(bundle)


def _catalogue(bundle: Bundle) -> Iterator[str]:
    yield (
        "The catalogue holds the names, features, measurements and letter widths of faces. It holds no outlines. "
        "An answer only names a font, and to use that font you need its own licence."
    )


def _pairing(bundle: Bundle) -> Iterator[str]:
    version = bundle.version("pairing")
    settings = version.manifest.settings
    if settings["pairs"]:
        yield f"The model learned from a list of pairs that its trainer supplied. {_OWN_DATA}"
    if not settings["pairs"] or settings.get("with_corpus") or version.facts(PairingFacts).unlisted_tasks:
        yield (
            f"The model learned which fonts are used together in {bundle.contents.document_count:,} PDFs. "
            "It holds counts of pairs, and no text, name or address of a document or its publisher."
        )
        if settings.get("use_bundle"):
            yield "If those had few publishers, it also learned from the counts in fontmill's own bundle."


def _text(bundle: Bundle) -> Iterator[str]:
    model = bundle.text()
    if not model.no_headers:
        yield "The model ranks faces by their style tags and by the same PDFs' headers. It holds no header's text."
    if _has_public_votes(bundle):
        yield f"Its vote model learned from public data. {PUBLIC_DATASETS['text-fonts'].terms}"
    elif model.info.voted_fonts:
        yield f"Its vote model learned from votes that its trainer supplied. {_OWN_DATA}"
    if model.info.encoder != NO_ENCODER:
        yield "Its sentence encoder, which `text/model.json` names, is under its own maker's licence."


def _readability(bundle: Bundle) -> Iterator[str]:
    if _has_public_study(bundle):
        study = PUBLIC_DATASETS["reading-study"]
        yield f"The model learned from public data. {study.terms} It is at {study.url}/LICENSE."
    else:
        yield f"The model learned from a reading study that its trainer supplied. {_OWN_DATA}"


def _has_public_votes(bundle: Bundle) -> bool:
    return "text" in bundle.versions and tuple(bundle.text().info.voted_fonts) == PUBLIC_FONTS


def _has_public_study(bundle: Bundle) -> bool:
    return "readability" in bundle.versions and set(bundle.readability().models.fonts) == STUDY_FONTS
