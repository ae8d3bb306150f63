"""Writes what another team needs: lists for every face, a bundle of the models, and a wheel that serves it."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from fontmill.bundle import terms, wheel
from fontmill.bundle.bundle import BUNDLE_FOLDER, CONTENTS_FILE, open_bundle
from fontmill.bundle.packing import write_bundle
from fontmill.catalogue.library import Only, Selection
from fontmill.errors import FontmillError, require_positive_top
from fontmill.recommenders import Recommenders
from fontmill_schemas.pairing import DIRECTIONS, PAIR_RECOMMENDATIONS

README = Path(__file__).parent / "export_readme.md"
SCRATCH_PREFIX = ".fontmill-export-"


class Exported(NamedTuple):
    row_count: int
    face_count: int
    """Of the faces that the bundle answers for."""
    offered_count: int
    """Of the faces that its answers may hold."""
    models: list[str]
    is_restricted: bool
    """Whether a model learned from data that is not for commercial use."""
    is_sample: bool


def export(
    source: Recommenders, folder: str | Path, *, only: Only = None, top: int = 10, compact: bool = False
) -> Exported:
    """`folder` is new, empty or an earlier export. A `compact` bundle has 8-bit features, and no encoders."""
    require_positive_top(top)
    selection = source.library("pairing").select(only)
    with _replacing(Path(folder).expanduser().resolve()) as draft:
        write_bundle(draft / BUNDLE_FOLDER, source, selection, compact)
        # The lists come from the bundle itself, so that the two always agree.
        bundle = open_bundle(draft)
        row_count = _write_lists(draft, _lists(bundle, bundle.library().select(), top))
        (draft / BUNDLE_FOLDER / terms.TERMS_FILE).write_text(terms.terms(bundle), encoding="utf-8")
        wheel_name = wheel.write_wheel(draft, with_text="text" in bundle.versions).name
        (draft / "README.md").write_text(README.read_text().replace("WHEEL", wheel_name))
        models = [dataset for dataset in bundle.versions if dataset != "features"]
        counts = (row_count, len(selection.catalogue), int(selection.allowed.sum()))
        return Exported(*counts, models, terms.is_restricted(bundle), bundle.is_sample)


def _lists(source: Recommenders, selection: Selection, top: int) -> Iterator[pa.Table]:
    recommender = source.pairing()
    for task in recommender.tasks:
        for direction in DIRECTIONS:
            yield recommender.table(task, direction, selection, top)


def _write_lists(folder: Path, tables: Iterable[pa.Table]) -> int:
    """As Parquet, and as a JSON array with a row on each line. Returns the number of rows."""
    path, count = folder / PAIR_RECOMMENDATIONS.name, 0
    with (
        pq.ParquetWriter(path.with_suffix(".parquet"), PAIR_RECOMMENDATIONS.schema, compression="zstd") as parquet,
        path.with_suffix(".json").open("wb") as json,
    ):
        json.write(b"[")
        for table in tables:
            parquet.write_table(table)
            for batch in table.to_batches(50_000):
                for row in batch.to_pylist():
                    json.write((b",\n" if count else b"") + msgspec.json.encode(row))
                    count += 1
        json.write(b"]\n")
    if not count:
        raise FontmillError("None of these fonts can be recommended with another. Give more of them.")
    return count


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """Gives a folder to write in, whose files take the place of an earlier export's only once they are whole.

    It lies within `folder`, which may be a mount point, or the only place that the user can write to.
    """
    is_new = not folder.exists()
    outdated = set() if is_new else _entries_of_earlier_export(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as scratch:
            (draft := Path(scratch, "new")).mkdir()
            yield draft
            for name in outdated:
                (folder / name).rename(Path(scratch, f"old-{name}"))
            for entry in list(draft.iterdir()):
                entry.rename(folder / entry.name)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _entries_of_earlier_export(folder: Path) -> set[str]:
    """With what a killed export left. A folder that holds any other file is refused."""
    if not folder.is_dir():
        raise FontmillError(f"{folder} is a file. Name a new folder.")
    found = {path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()}
    own = set(folder.glob(f"{SCRATCH_PREFIX}*/**/*"))
    if (folder / BUNDLE_FOLDER / CONTENTS_FILE).is_file():
        own.update(_files_of_export(folder))
    if others := found - own:
        name = min(others).relative_to(folder)
        raise FontmillError(f"{folder} holds {name}, which is no part of an export. Name a new folder.")
    return {path.relative_to(folder).parts[0] for path in found}


def _files_of_export(folder: Path) -> Iterator[Path]:
    yield folder / "README.md"
    yield from (folder / f"{PAIR_RECOMMENDATIONS.name}.{suffix}" for suffix in ("parquet", "json"))
    yield from folder.glob(wheel.WHEEL_PATTERN)
    bundle = open_bundle(folder)
    yield from (bundle.folder / name for name in (CONTENTS_FILE, terms.TERMS_FILE))
    for dataset, version in bundle.versions.items():
        yield from (bundle.folder / dataset / name for name in ("manifest.json", *version.manifest.file_sizes))
