"""Reads and embeds the font files of a question, which need not be in the lake."""

import logging
import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from fontmill.catalogue.catalogue import Catalogue
from fontmill.errors import FontmillError
from fontmill.fonts.glyph import CHARACTERS, FONT_SUFFIXES, Faces, Glyph
from fontmill.fonts.names import describe
from fontmill.lake.version import Version
from fontmill_schemas.faces import MIN_LETTERS


def is_font_file(path: Path) -> bool:
    return path.suffix.lower() in FONT_SUFFIXES


def is_font_path(given: str) -> bool:
    """Whether this is meant as a file, and not as a font's name."""
    return "/" in given or is_font_file(Path(given)) or os.path.isfile(given)  # noqa: PTH113 - a name may be too long


def plainest_face(path: Path) -> tuple[str, list[Glyph]]:
    """The file's face or, of a collection or a variable font, the one nearest to regular."""
    return min(read_usable_faces(path).items(), key=lambda face: describe(face[0]).distance_from_regular)


def read_files(paths: Sequence[Path], catalogue: Catalogue, corpus: Version | None) -> tuple[dict[str, Path], Faces]:
    """The file of each face, and the glyphs of those that the catalogue has yet to see. A broken file is skipped."""
    if not paths:
        return {}, {}
    _require_whole_install()
    from fontmill.fonts.files import declared_ids

    listed = corpus.table("font_files").to_pylist() if corpus else []
    in_lake = {row["uri"]: row["font_ids"] for row in listed}
    files: dict[str, Path] = {}
    faces: Faces = {}
    for path in paths:
        try:
            font_ids = in_lake.get(str(path)) or _read(path, declared_ids)
            if not font_ids or not all(map(catalogue.has_features_of, font_ids)):
                faces |= (found := read_usable_faces(path))
                font_ids = list(found)
            files |= dict.fromkeys(font_ids, path)
        except FontmillError as error:
            logging.getLogger(__name__).warning("Skipped %r", str(error))
    return files, faces


def read_usable_faces(path: Path, characters: str = CHARACTERS) -> Faces:
    _require_whole_install()
    from fontmill.fonts.files import read_faces

    faces = _read(path, lambda data: read_faces(data, characters))
    letter_counts = {name: sum(glyph.character.isalpha() for glyph in glyphs) for name, glyphs in faces.items()}
    if usable := {name: faces[name] for name, count in letter_counts.items() if count >= MIN_LETTERS}:
        return usable
    raise FontmillError(f"{path} has under {MIN_LETTERS} Latin letters, too few to know a face by.")


def catalogue_of(faces: Faces, weights: bytes) -> Catalogue:
    """The faces as the encoder with these weights sees them."""
    from fontmill.encoder.font_embedding import embed_faces

    embedded = embed_faces(faces, weights)
    catalogue = Catalogue.from_tables(embedded, embedded.to_batches())
    for row, (font_id, tags) in enumerate(zip(catalogue.ids.tolist(), embedded["tags"].to_pylist(), strict=True)):
        catalogue.tags[row] = tags or np.nan
        catalogue.advances[row] = advances_of(faces[font_id])
    return catalogue


def advances_of(glyphs: Sequence[Glyph]) -> list[float]:
    advances = {glyph.character: glyph.advance for glyph in glyphs}
    return [advances.get(character, np.nan) for character in CHARACTERS]


def _read[Read](path: Path, reader: Callable[[bytes], Read]) -> Read:
    try:
        return reader(path.read_bytes())
    except OSError as error:
        raise FontmillError(f"{path}: {error.strerror}.") from None
    except FontmillError as error:
        raise FontmillError(f"{path}: {error}") from None


def _require_whole_install() -> None:
    if not find_spec("pymupdf"):
        raise FontmillError("This install of fontmill only serves a bundle, and reads no font files. Give names.")
