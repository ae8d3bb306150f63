"""Finds the final ids of a batch of documents' fonts, by their outlines and by the user's aliases.

The result for a document depends only on that document, the known faces and the aliases.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fontmill.fonts.aliases import Aliases
from fontmill.fonts.glyph import Glyph
from fontmill.fonts.known_faces import LEAST_AGREEMENT, LEAST_MATCHING_GLYPHS, KnownFaces, character_indices
from fontmill.fonts.matching import Subset, match
from fontmill.fonts.names import UNNAMED, font_id
from fontmill.fonts.renaming import RENAMES, glyphs_by_document, ids_as_parsed
from fontmill.fonts.shapes import signatures_of
from fontmill_schemas.naming import NamedBy

_FONT = ["slot", "font_id"]


def find_renames(fonts: pa.Table, votes: pa.Table, known: KnownFaces, aliases: Aliases) -> pa.Table:
    """`fonts` has DocumentFont's columns and `slot`. `votes` has each distinct glyph, its signature and `slots`."""
    renames: dict[tuple[int, str], tuple[str | None, NamedBy | None, str | None]] = {}
    matches = {}  # documents of one template embed the same glyphs, which need matching only once
    for slot, glyph_rows, subset in _doubtful_subsets(fonts, votes, known):
        key = subset.font_id, subset.is_confirmed, subset.is_guessed, glyph_rows
        if key not in matches:
            matches[key] = match(subset, known)
        if found := matches[key]:
            renames[slot, subset.font_id] = (*found, None)
    if aliases:
        columns = (fonts["slot"], fonts["pdf_name"], ids_as_parsed(fonts))
        by_outlines = dict(renames)
        for slot, pdf_name, old_id in zip(*(column.to_pylist() for column in columns), strict=True):
            own_id = None if old_id.startswith(UNNAMED) else old_id
            current, named_by, _ = by_outlines.get((slot, old_id), (own_id, None, None))
            if alias := aliases.find(pdf_name, current, font_id(pdf_name)):
                new_id = aliases.rename(alias, current)
                renames[slot, old_id] = (new_id, named_by if new_id == current else NamedBy.ALIAS, alias.name)
    rows = [dict(zip(RENAMES.names, (*key, *value), strict=True)) for key, value in renames.items()]
    return pa.Table.from_pylist(rows, RENAMES)


def _doubtful_subsets(fonts: pa.Table, votes: pa.Table, known: KnownFaces) -> Iterator[tuple[int, bytes, Subset]]:
    """Nearly every font has the outlines of the face that it names. Those are passed over in bulk."""
    signatures, characters = signatures_of(votes), character_indices(votes["character"])
    is_shared, agrees = known.check_glyphs(votes["font_id"], characters, signatures)
    held = glyphs_by_document(votes, fonts["slot"])
    rows = held["row"].to_numpy()
    held = held.append_column("shared", pa.array(is_shared[rows])).append_column("agreeing", pa.array(agrees[rows]))
    subsets = held.group_by(_FONT, use_threads=False).aggregate(
        [("row", "list"), ("shared", "sum"), ("agreeing", "sum")]
    )
    shared, agreeing = subsets["shared_sum"].to_numpy(), subsets["agreeing_sum"].to_numpy()
    is_plain = (shared >= LEAST_MATCHING_GLYPHS) & (agreeing >= LEAST_AGREEMENT * shared)
    can_be_matched = pc.list_value_length(subsets["row_list"]).to_numpy() >= LEAST_MATCHING_GLYPHS

    confirmed = _keys(fonts.filter(pc.field("is_confirmed")))
    guessed = _keys(fonts.filter(pc.field("named_by") == str(NamedBy.STEMS)))
    for index, key in enumerate(zip(*subsets.select(_FONT).to_pydict().values(), strict=True)):
        if can_be_matched[index] and (key in guessed or not is_plain[index]):
            own = subsets["row_list"][index].values.to_numpy()
            glyphs = partial(_glyphs, votes, own)
            subset = Subset(key[1], key in confirmed, key in guessed, characters[own], signatures[own], glyphs)
            yield key[0], own.tobytes(), subset


def _keys(fonts: pa.Table) -> set[tuple[int, str]]:
    return set(zip(*fonts.select(_FONT).to_pydict().values(), strict=True))


def _glyphs(votes: pa.Table, rows: np.ndarray) -> list[Glyph]:
    return [Glyph(**row) for row in votes.select(Glyph._fields).take(rows).to_pylist()]
