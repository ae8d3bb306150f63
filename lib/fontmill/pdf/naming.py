"""The name of a PDF's font: the one in its dictionary or, failing that, in its embedded program."""

import io
import re
import unicodedata
from collections.abc import Iterator

from pymupdf import mupdf

from fontmill.fonts.names import LOCAL_NAMES, LONGEST_NAME, SUBSET_TAG, font_id

NAME_BYTES_KEPT = 31
_EAST_ASIAN_CODECS = ("gbk", "cp932", "cp950", "cp949")
_SFNT_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO", b"ttcf")
_POSTSCRIPT_NAME, _FULL_NAME = 6, 4


def raw_name(dictionary: mupdf.PdfObj, path: str = "BaseFont") -> bytes:
    return mupdf.pdf_to_name(mupdf.pdf_dict_getp(dictionary, path)).encode(errors="surrogateescape")


def identify(dictionary: mupdf.PdfObj, embedded: mupdf.FzFont | None) -> tuple[str, str | None]:
    """The font's name in the file, and its id."""
    name = _decode(raw_name(dictionary))
    if name.isascii() and (found := font_id(name)):
        return name, found
    descendant = mupdf.pdf_array_get(mupdf.pdf_dict_gets(dictionary, "DescendantFonts"), 0)
    inner = descendant if descendant.m_internal else dictionary
    described = _decode(raw_name(inner, "FontDescriptor/FontName"))
    candidates = [name, *(_program_names(embedded) if embedded else ()), _decode(raw_name(inner)), described]
    ids = [found for found in map(font_id, candidates) if found]
    # A name in the user's language is the last resort: other documents give the same face its ASCII name.
    return name or described or "(no name)", min(ids, key=lambda found: not found.isascii(), default=None)


def _decode(raw: bytes) -> str:
    """Names are meant to be UTF-8, but Windows programs write them in the user's code page."""
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        readings = (raw.decode(codec, errors="replace") for codec in _EAST_ASIAN_CODECS)
        name = next(filter(_is_local_name, readings), raw.decode("cp1252", errors="replace"))
    return SUBSET_TAG.sub("", name)[:LONGEST_NAME]


def _is_local_name(name: str) -> bool:
    family = re.split("[-,]", SUBSET_TAG.sub("", unicodedata.normalize("NFKC", name)))[0]
    return family.replace(" ", "") in LOCAL_NAMES


def _program_names(font: mupdf.FzFont) -> Iterator[str]:
    buffer = mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(font.m_internal.buffer))
    program = bytes(mupdf.fz_buffer_storage_memoryview(buffer))
    if program.startswith(_SFNT_SIGNATURES):
        yield from _table_names(program)
    elif declared := re.search(rb"/FontName\s*/([^\s/\[({]+)", program[:8192]):
        yield _decode(declared[1])
    try:
        family_and_style = mupdf.fz_font_name(mupdf.fz_new_font_from_buffer(None, buffer, 0, 0))
    except mupdf.FzErrorBase:
        return
    if len(family_and_style) < NAME_BYTES_KEPT:
        yield family_and_style


def _table_names(program: bytes) -> list[str]:
    from fontTools.ttLib import TTFont  # few documents need it, and it takes as long to import as 50 pages

    try:
        table = TTFont(io.BytesIO(program), fontNumber=0, lazy=True)["name"]
        return [name for number in (_POSTSCRIPT_NAME, _FULL_NAME) if (name := table.getDebugName(number))]
    except Exception:  # a subset's tables are missing or broken in every way, and fontTools has no one error
        return []
