"""Renders and measures the corpus's faces on Spark. The workers read and write the lake themselves."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import msgspec
import pyarrow as pa

from fontmill.fonts.fontview import measure
from fontmill.fonts.glyph import Glyph
from fontmill.fonts.raster import render
from fontmill.fonts.stored import read_glyphs
from fontmill.lake.parquet import write_parquet
from fontmill.lake.version import Draft, Version
from fontmill_jobs.run import Run
from fontmill_jobs.spark.session import core_count
from fontmill_schemas.features import FONT_METRICS, GLYPH_IMAGES

MOST_FACES_PER_PART = 2000
_PARTS_PER_CORE = 16  # progress shows only when a part is done
MEASURED = FONT_METRICS.schema.remove(FONT_METRICS.schema.get_field_index("category")).append(
    pa.field("is_unchanged", pa.bool_())
)


def measured_key(draft: Draft, part: int) -> str:
    return draft.scratch("measured", f"{part}.parquet")


def render_faces(run: Run, draft: Draft, corpus: Version, previous: Version | None) -> int:
    """Writes glyph_images, and beside each part the measurements of its faces. Returns the number of faces."""
    font_ids = corpus.table("fonts", ["font_id"])["font_id"].to_pylist()
    context, batch = run.spark_context, run.settings.features.batch_faces
    size = min(MOST_FACES_PER_PART, max(batch, ceil(len(font_ids) / (_PARTS_PER_CORE * core_count(run.spark_context)))))
    parts = [font_ids[start : start + size] for start in range(0, len(font_ids), size)] or [[]]
    done = context.accumulator(0)
    # Read here once, or every task would open every file.
    corpus.index("glyphs", "font_id")
    if previous:
        previous.index(FONT_METRICS.name, "font_id")
        previous.index(GLYPH_IMAGES.name, "font_id")
    renderer = _Renderer(draft, corpus, previous, batch)

    def work(part: tuple[int, list[str]]) -> None:
        renderer.write_part(*part)
        done.add(len(part[1]))

    with run.progress.stage("Rendering glyphs", len(font_ids), "faces", lambda: done.value):
        context.parallelize(list(enumerate(parts)), len(parts)).foreach(work)
    return len(font_ids)


@dataclass
class _Renderer:
    draft: Draft
    corpus: Version
    previous: Version | None
    batch_faces: int

    def write_part(self, number: int, font_ids: list[str]) -> None:
        measured: list[dict] = []

        def images() -> Iterator[pa.Table]:
            for start in range(0, len(font_ids), self.batch_faces):
                rows, glyph_images = self._batch(font_ids[start : start + self.batch_faces])
                measured.extend(rows)
                yield glyph_images

        self.draft.write_part(GLYPH_IMAGES, number, images())
        table = pa.Table.from_pylist(measured, MEASURED)
        write_parquet(self.draft.store, measured_key(self.draft, number), MEASURED, [table])

    def _batch(self, font_ids: list[str]) -> tuple[list[dict], pa.Table]:
        faces = read_glyphs(self.corpus, font_ids)
        before = self.previous.where(FONT_METRICS.name, "font_id", font_ids) if self.previous else None
        known = {row["font_id"]: row for row in before.to_pylist()} if before else {}

        rows, images = [], [GLYPH_IMAGES.schema.empty_table()]
        for font_id in font_ids:
            face = faces.get(font_id, [])
            digest = hashlib.sha256(msgspec.msgpack.encode(face)).hexdigest()[:16]
            if known.get(font_id, {}).get("glyph_digest") == digest:
                rows.append(known[font_id] | {"is_unchanged": True})
            else:
                rows.append({"font_id": font_id, **measure(face), "glyph_digest": digest, "is_unchanged": False})
                images.append(_images(font_id, face))
        if self.previous and (unchanged := [row["font_id"] for row in rows if row["is_unchanged"]]):
            images.append(self.previous.where(GLYPH_IMAGES.name, "font_id", unchanged))
        return rows, pa.concat_tables(images).sort_by([(name, "ascending") for name in GLYPH_IMAGES.order])


def _images(font_id: str, face: Sequence[Glyph]) -> pa.Table:
    columns = {
        "font_id": [font_id] * len(face),
        "character": [glyph.character for glyph in face],
        "image": [image.tobytes() for image in render(face)],
        "advance": [glyph.advance for glyph in face],
    }
    return pa.table(columns, GLYPH_IMAGES.schema)
