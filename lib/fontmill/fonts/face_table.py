"""Looks up a face's family, weight, slope and canonical edition in a corpus's `fonts` table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from fontmill.fonts.names import Face, describe
from fontmill.lake.version import Version


@dataclass(frozen=True)
class FaceTable:
    """The table knows more than an id says, from outlines and aliases. A face that it lacks is known by its id."""

    faces: Mapping[str, Face] = field(default_factory=dict)
    canonical_ids: Mapping[str, str] = field(default_factory=dict)
    corpus: Version | None = None

    @classmethod
    def read(cls, corpus: Version | None) -> FaceTable:
        if corpus is None:
            return cls()
        table = corpus.table("fonts", ["font_id", "canonical_font_id", *Face._fields])
        ids, canonical_ids = table["font_id"].to_pylist(), table["canonical_font_id"].to_pylist()
        faces = map(Face, *(table[name].to_pylist() for name in Face._fields), strict=True)
        return cls(dict(zip(ids, faces, strict=True)), dict(zip(ids, canonical_ids, strict=True)), corpus)

    def extended(self, other: FaceTable) -> FaceTable:
        """With the faces that only the other table has."""
        return FaceTable({**other.faces, **self.faces}, {**other.canonical_ids, **self.canonical_ids}, self.corpus)

    def pdf_names(self) -> Iterator[tuple[str, str]]:
        """Each name under which documents hold a face, with its id, most used faces last. It reads the table again."""
        if self.corpus is not None:
            table = self.corpus.table("fonts", ["font_id", "pdf_names", "document_count"]).sort_by("document_count")
            for row in table.to_pylist():
                yield from ((name, row["font_id"]) for name in row["pdf_names"] or ())

    def face(self, font_id: str) -> Face:
        return self.faces.get(font_id) or describe(font_id)

    def canonical_id(self, font_id: str) -> str:
        """The edition that represents all the editions of this face. A corpus of format 1 names none."""
        return self.canonical_ids.get(font_id) or font_id
