"""What an embedded font program says of itself: its names, weight, maker and embedding rights.

Subsets are cut and broken in every way, so each field is read alone, and one that is missing is None.
fontTools would take longer to open a program than MuPDF takes to read a page.
"""

import re
import struct
from functools import lru_cache
from typing import NamedTuple

from fontmill.fonts.foundries import foundry_of
from fontmill.fonts.name_cleanup import SUBSET_TAG
from fontmill_schemas.naming import EmbeddingRights

_SFNT_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO")
_COPYRIGHT, _FAMILY, _STYLE, _FULL_NAME, _POSTSCRIPT_NAME, _TRADEMARK, _MANUFACTURER = 0, 1, 2, 4, 6, 7, 8
_WANTED_NAMES = (_COPYRIGHT, _FAMILY, _STYLE, _FULL_NAME, _POSTSCRIPT_NAME, _TRADEMARK, _MANUFACTURER)
_MACINTOSH, _ENGLISH = 1, (0, 0x409)
_HEAD_BYTES = 4096
"""Type 1 and CFF programs begin with their names and notices."""
_RIGHTS_BY_BIT = (
    (8, EmbeddingRights.EDITABLE),
    (4, EmbeddingRights.PREVIEW_AND_PRINT),
    (2, EmbeddingRights.RESTRICTED),
)
"""OpenType's fsType. Where an old font sets several bits, the least restrictive one holds."""


class Program(NamedTuple):
    names: tuple[str, ...] = ()
    """The most exact first."""
    has_original_names: bool = False
    """PDF writers copy a whole name table as it is, but rewrite a bare one, and a Type 1 or CFF program's name."""
    weight_class: int | None = None
    foundry: str | None = None
    embedding_rights: str | None = None


def read_program(data: bytes | memoryview) -> Program:
    if bytes(data[:4]) not in _SFNT_SIGNATURES:
        return _postscript_program(bytes(data[:_HEAD_BYTES]))
    try:
        (count,) = struct.unpack_from(">H", data, 4)
        entries = struct.iter_unpack(">4s4xII", data[12 : 12 + 16 * count])
        tables = {tag: data[start : start + length] for tag, start, length in entries}
    except struct.error:
        return Program()
    if b"name" not in tables and b"CFF " in tables:
        return _postscript_program(bytes(tables[b"CFF "][:_HEAD_BYTES]))
    return _opentype_program(bytes(tables.get(b"name", b"")), bytes(tables.get(b"OS/2", b"")[:62]))


@lru_cache(maxsize=256)
def _opentype_program(name_table: bytes, os2_table: bytes) -> Program:
    text = _name_records(name_table)
    family_and_style = f"{text[_FAMILY]}-{text.get(_STYLE, '')}" if _FAMILY in text else None
    names = tuple(filter(None, (text.get(_POSTSCRIPT_NAME), text.get(_FULL_NAME), family_and_style)))
    weight_class, rights, vendor = None, None, ""
    if len(os2_table) == 62:
        weight_class, fs_type, vendor_tag = struct.unpack(">4xH2xH48x4s", os2_table)
        rights, vendor = _embedding_rights(fs_type), vendor_tag.decode("latin-1")
    notices = (text.get(_COPYRIGHT, ""), text.get(_TRADEMARK, ""))
    foundry = foundry_of(text.get(_MANUFACTURER, ""), vendor, " ".join(notices))
    is_original = bool(names) and not SUBSET_TAG.match(names[0]) and not names[0].count(",")
    is_original &= _POSTSCRIPT_NAME in text
    return Program(names, is_original, weight_class if 100 <= (weight_class or 0) <= 1000 else None, foundry, rights)


def _name_records(table: bytes) -> dict[int, str]:
    """Each wanted name, in English where the table has it."""
    if len(table) < 6:
        return {}
    count, storage = struct.unpack_from(">HH", table, 2)
    count = min(count, (len(table) - 6) // 12)
    found: dict[int, str] = {}
    for platform, _, language, number, length, offset in struct.iter_unpack(">6H", table[6 : 6 + 12 * count]):
        if number in _WANTED_NAMES and (number not in found or language in _ENGLISH):
            raw = table[storage + offset : storage + offset + length]
            is_narrow = platform == _MACINTOSH or (raw.isascii() and b"\0" not in raw)  # as Ghostscript writes it
            text = raw.decode("mac_roman" if is_narrow else "utf-16-be", errors="replace")
            if text := text.replace("\0", "").strip():
                found[number] = text
    return found


def _postscript_program(head: bytes) -> Program:
    text = head.decode("latin-1")
    if head[:1] == b"\1":
        name, notices = _cff_name(head), " ".join(re.findall(r"[ -~©®]{20,}", text))
    else:
        declared = re.search(r"/FontName\s*/([^\s/\[({]+)", text)
        name, notices = declared[1] if declared else "", " ".join(re.findall(r"/(?:Notice|Copyright)\s*\((.*)", text))
    fs_type = re.search(r"/FSType\s+(\d{1,5})\b", text)
    rights = _embedding_rights(int(fs_type[1])) if fs_type else None
    return Program((name,) if name else (), foundry=foundry_of("", "", notices), embedding_rights=rights)


def _cff_name(head: bytes) -> str:
    """The first entry of the Name INDEX, which follows the header."""
    try:
        count, width = struct.unpack_from(">HB", head, head[2])
    except struct.error, IndexError:
        return ""
    offsets = head[2] + 3
    end = int.from_bytes(head[offsets + width : offsets + 2 * width])
    return head[offsets + (count + 1) * width :][: max(end - 1, 0)].decode("latin-1")


def _embedding_rights(fs_type: int) -> str:
    return next((rights for bit, rights in _RIGHTS_BY_BIT if fs_type & bit), EmbeddingRights.INSTALLABLE)
