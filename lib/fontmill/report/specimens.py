"""The few outlines of each face that the page shows. It never holds a whole font."""

import zlib
from string import digits

from fontmill.report.tables import Tables

KEY_WORD = "Hamburgefonstiv"
"""Type designers' test word: its letters have the shapes from which all the others follow."""

_LOWER = "aegnHtsoirmufbvdhlcpywkxzjq"
_UPPER = "AEGNHTSOIRMUFBVDLCPYWKXZJQ"
FIRST_GLYPHS = 3
WHOLE_COST = 5
MOST_FACES = 15_000
LONGEST_OUTLINE = 20_000
_PENDING_BYTES = 100_000
"""More than zlib holds back before it is flushed."""


def pack_specimens(tables: Tables, budget: int) -> bytes:
    """A deflated line for each glyph: its face, character, advance and outline, with tabs between.

    Faces come in the order of the table `faces` until `budget` bytes are spent. The first glyphs of a face come
    sooner than the rest, so in a large catalogue many faces get a few letters and the most used get the word.
    """
    tables.open("glyphs")
    tables.db.execute(
        f"""CREATE OR REPLACE TABLE shown AS
        WITH held AS (
            SELECT face, font_id, character,
                sum(if(character >= 'a', -1, (character >= 'A')::INTEGER)) OVER (PARTITION BY face) > 4 AS in_capitals
            FROM glyphs JOIN (FROM faces WHERE letter_count > 0 ORDER BY face LIMIT {MOST_FACES}) USING (font_id)
        )
        SELECT face, font_id, character, row_number() OVER (PARTITION BY face ORDER BY
            instr(if(in_capitals, '{_UPPER}{_LOWER}', '{_LOWER}{_UPPER}') || '{digits}', character)
        ) AS place, (dense_rank() OVER (ORDER BY face)) * if(place <= {FIRST_GLYPHS}, 1, {WHOLE_COST}) AS turn
        FROM held QUALIFY place <= {len(KEY_WORD)} AND turn <= {MOST_FACES}"""
    )
    lines = tables.db.sql(
        f"""SELECT concat_ws(chr(9), face, character, round(advance)::INTEGER, outline) || chr(10)
        FROM glyphs JOIN shown USING (font_id, character)
        WHERE length(outline) <= {LONGEST_OUTLINE} ORDER BY turn, face, place"""
    )
    deflater, packed = zlib.compressobj(4), bytearray()
    for batch in lines.to_arrow_reader(len(KEY_WORD) * 100):
        for line in batch[0].to_pylist():
            if len(packed) > budget - _PENDING_BYTES:
                return bytes(packed + deflater.flush())
            packed += deflater.compress(line.encode())
    return bytes(packed + deflater.flush())
