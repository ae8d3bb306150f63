"""From the fonts that MuPDF draws with to their dictionaries, whole names and ids."""

from collections.abc import Iterator
from dataclasses import dataclass

from pymupdf import mupdf

from fontmill.fonts.designs import Naming
from fontmill.fonts.names import is_text_face
from fontmill.pdf import memory
from fontmill.pdf.font_records import DocumentFont
from fontmill.pdf.naming import NAME_BYTES_KEPT, name_font, raw_name, read_entries
from fontmill.pdf.programs import Program, read_program

_BOOK_WEIGHT = 450


@dataclass(eq=False)
class Typeface:
    """One font of a document."""

    font: mupdf.FzFont
    naming: Naming
    """Settled by `Outlines.collect`, once the font's letters have been seen."""
    program: Program
    is_embedded: bool
    is_type3: bool
    is_flagged_bold: bool
    is_flagged_italic: bool
    character_count: int = 0

    @property
    def font_id(self) -> str | None:
        return self.naming.font_id

    @property
    def is_bold(self) -> bool:
        return self.is_flagged_bold or self.naming.face.weight > _BOOK_WEIGHT

    @property
    def is_italic(self) -> bool:
        return self.is_flagged_italic or self.naming.face.is_italic

    @property
    def is_text(self) -> bool:
        """False for icons, symbols and mathematics."""
        return is_text_face(self.font_id or "")


class Typefaces:
    """The fonts that a document has drawn with so far, by the address of MuPDF's font."""

    def __init__(self, document: mupdf.PdfDocument) -> None:
        self._document = document
        self._tried: set[int] = set()
        self._loaded: dict[int, Typeface] = {}
        self._used: dict[int, Typeface] = {}

    def find(self, page: int, addresses: set[int]) -> dict[int, Typeface]:
        """The fonts that this page drew with, less any that MuPDF made up for want of a dictionary.

        Loading a dictionary again returns the cached font, which ties the two together. Dictionaries with
        other names are tried last, since a page may list many that it never uses.
        """
        missing = addresses - self._loaded.keys()
        names = {memory.font_name(address) for address in missing}
        others = []
        for dictionary in self._dictionaries(page) if missing else ():
            if raw_name(dictionary)[:NAME_BYTES_KEPT] not in names:
                others.append(dictionary)
                continue
            missing.discard(self._load(dictionary))
            if not missing:
                break
        while missing and others:
            missing.discard(self._load(others.pop()))
        found = {address: self._loaded[address] for address in addresses - missing}
        self._used |= found
        return found

    def rows(self) -> list[DocumentFont]:
        """One row for each name and face. Assembly tells apart the faces that share a name."""
        rows: dict[tuple[str, str], DocumentFont] = {}
        for face in sorted(self._used.values(), key=_most_used_first):
            naming = face.naming
            row = DocumentFont(naming.pdf_name, naming.font_id, is_embedded=False, named_by=naming.named_by)
            row = rows.setdefault((naming.pdf_name, naming.font_id or ""), row)
            row.is_embedded |= face.is_embedded
            row.is_confirmed |= naming.is_confirmed
            row.character_count += face.character_count
            row.foundry = row.foundry or face.program.foundry
            row.embedding_rights = row.embedding_rights or face.program.embedding_rights
        return [rows[key] for key in sorted(rows)]

    def _load(self, dictionary: mupdf.PdfObj) -> int:
        self._tried.add(_identity(dictionary))
        try:
            description = mupdf.ll_pdf_load_font(self._document.m_internal, None, dictionary.m_internal)
        except mupdf.FzErrorBase:
            return 0
        font = mupdf.FzFont(mupdf.ll_fz_keep_font(description.font))
        is_type3 = bool(font.m_internal.t3procs)
        is_embedded = is_type3 or bool(description.is_embedded)
        mupdf.ll_pdf_drop_font(description)
        program = _program_of(font) if is_embedded and not is_type3 else Program()
        naming, flags = name_font(read_entries(dictionary, is_type3), program), font.m_internal.flags
        # Word writes Arial,Bold for a bold that it fakes too, and then the program is the regular one.
        faked_style = naming.pdf_name.partition(",")[2]
        is_bold, is_italic = (
            bool(flags.is_bold) or "Bold" in faked_style,
            bool(flags.is_italic) or "Ital" in faked_style,
        )
        typeface = Typeface(font, naming, program, is_embedded, is_type3, is_bold, is_italic)
        self._loaded.setdefault(font.m_internal_value(), typeface)
        return font.m_internal_value()

    def _dictionaries(self, number: int) -> Iterator[mupdf.PdfObj]:
        """The fonts not yet tried of a page, and of the forms, patterns and annotations on it."""
        page = mupdf.pdf_lookup_page_obj(self._document, number)
        seen: set[int] = set()
        yield from self._fonts_under(mupdf.pdf_dict_gets_inheritable(page, "Resources"), seen)
        annotations = mupdf.pdf_dict_gets(page, "Annots")
        for index in range(mupdf.pdf_array_len(annotations)):
            appearance = mupdf.pdf_dict_getp(mupdf.pdf_array_get(annotations, index), "AP/N/Resources")
            yield from self._fonts_under(appearance, seen)

    def _fonts_under(self, root: mupdf.PdfObj, seen: set[int]) -> Iterator[mupdf.PdfObj]:
        stack = [root]
        while stack:
            resources = stack.pop()
            if not resources.m_internal or _identity(resources) in seen:
                continue
            seen.add(_identity(resources))
            yield from (font for font in _values(resources, "Font") if _identity(font) not in self._tried)
            for kind in ("XObject", "Pattern"):
                stack += (mupdf.pdf_dict_gets(form, "Resources") for form in _values(resources, kind))


def _most_used_first(face: Typeface) -> tuple[int, str, str, str]:
    """Subsets of one name may disagree, and their order in memory differs from run to run."""
    program = face.program
    return -face.character_count, program.foundry or "", program.embedding_rights or "", face.naming.named_by or ""


def _program_of(font: mupdf.FzFont) -> Program:
    buffer = mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(font.m_internal.buffer))
    return read_program(mupdf.fz_buffer_storage_memoryview(buffer))


def _values(resources: mupdf.PdfObj, kind: str) -> Iterator[mupdf.PdfObj]:
    entries = mupdf.pdf_dict_gets(resources, kind)
    return (mupdf.pdf_dict_get_val(entries, index) for index in range(mupdf.pdf_dict_len(entries)))


def _identity(item: mupdf.PdfObj) -> int:
    """An object's number, or its address if it is written inline."""
    return mupdf.pdf_to_num(item) or item.m_internal_value()
