"""Which faces may be recommended for running text."""

import re

from fontmill.fonts.names import Face

_CATEGORIES = ("serif", "sans", "slab")
_WEIGHTS = range(350, 501)
_NOT_FOR_PROSE = re.compile(r"Mono(?![a-z])|Courier|Consol|Typewriter|Code|Caps|SC(?![A-Za-z])|Display|Script")


def suits_prose(font_id: str, face: Face, category: str | None) -> bool:
    """Upright text faces of ordinary weight. One with no category is judged by its name."""
    is_plain = face.weight in _WEIGHTS and not face.is_italic
    return is_plain and (not category or category in _CATEGORIES) and not _NOT_FOR_PROSE.search(font_id)
