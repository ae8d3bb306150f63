"""What the parsing child does with each file. It imports neither Spark nor pandas, so that it starts quickly."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from fontmill.errors import FontmillError
from fontmill.isolation import Note
from fontmill.pdf.records import ParsedDocument
from fontmill.pdf.settings import DetectSettings
from fontmill.sources.location import Location
from fontmill.sources.reading import Damaged, Reader, TooLarge, Unreadable

UNREADABLE = "unreadable"
EXCLUDED = "excluded"


@dataclass(frozen=True)
class Extraction:
    """A task for `isolated`. It notes each file's digest and size, then gives its ParsedDocument as msgpack."""

    parse: Callable[[bytes], ParsedDocument]
    max_bytes: int
    excluded_digests: frozenset[str] = frozenset()

    def __call__(self, locations: Sequence[Location]) -> Iterator[Note | bytes]:
        with Reader(self.max_bytes) as reader:
            for location in locations:
                try:
                    data = reader.read(location)
                except (TooLarge, Damaged, Unreadable) as error:
                    status = {TooLarge: "too_large", Damaged: "damaged", Unreadable: UNREADABLE}[type(error)]
                    yield ended(status, str(error))
                    continue
                digest = hashlib.sha256(data).hexdigest()
                yield Note((digest, len(data)))
                yield ended(EXCLUDED, None) if digest in self.excluded_digests else self._parse(data)

    def _parse(self, data: bytes) -> bytes:
        try:
            return msgspec.msgpack.encode(self.parse(data))
        except FontmillError as error:
            return ended("damaged", str(error))
        except Exception as error:  # a fault of ours that this file brings out must not cost the others
            return ended("crashed", ascii(error))


def ended(status: str, reason: str | None) -> bytes:
    return msgspec.msgpack.encode({"status": status, "reason": reason})


def document_parser(settings: DetectSettings) -> Callable[[bytes], ParsedDocument]:
    return partial(_parse_document, settings=settings)


def _parse_document(data: bytes, settings: DetectSettings) -> ParsedDocument:
    from fontmill.pdf.document import parse_pdf

    return parse_pdf(data, settings)


def parse_font_file(data: bytes) -> ParsedDocument:
    from fontmill.fonts.files import read_faces

    return ParsedDocument("parsed", faces=read_faces(data))
