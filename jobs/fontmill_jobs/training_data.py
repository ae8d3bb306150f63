"""Chooses the text and readability jobs' training data: the user's files, the lake's copy of them, or the sample."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from fontmill.errors import DamagedFile, FontmillError
from fontmill.lake.version import Version
from fontmill.readability.settings import ReadabilitySettings
from fontmill.text.settings import TextSettings
from fontmill_jobs.run import Run


@dataclass(frozen=True)
class Chosen[Data]:
    data: Data
    source: str
    is_sample: bool = False


def non_sample_version(run: Run, dataset: str) -> Version | None:
    """The latest version, unless it was built from the sample. Sample data never replaces such a version."""
    latest = run.lake.latest(dataset)
    return latest if latest and not latest.manifest.is_sample else None


def choose_data[Data](
    run: Run,
    given: str | None,
    own: Version | None,
    stored_source: str | None,
    read: Callable[[Path], Data],
    recall: Callable[[Version], Data],
    generate: Callable[[Path], None],
) -> Chosen[Data] | None:
    """A version holds its data, so a triggered run needs neither the path nor the machine that it was on."""
    if given:
        path = Path(given).expanduser()
        return Chosen(read(path), str(path.resolve()))
    if own:
        with advising_on_damage(own, "--data"):
            return Chosen(recall(own), stored_source) if stored_source else None
    features = run.lake.latest("features")
    if not (features and features.manifest.is_sample):
        return None
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder))
        return Chosen(read(Path(folder)), "generated", is_sample=True)


@contextmanager
def advising_on_damage(version: Version, flag: str) -> Iterator[None]:
    """The user's data can't be built again from anything else in the lake."""
    try:
        yield
    except DamagedFile as error:
        advice = f"Give that again with {flag}, or go back with `fontmill promote {version.dataset} VERSION`."
        raise FontmillError(f"{error} It held your data. {advice}") from None


def with_stored_filters[Settings: (TextSettings, ReadabilitySettings)](
    settings: Settings, own: Version | None, filters: Sequence[str]
) -> Settings:
    """The lake remembers data as it was filtered, so those filters hold until the data is given again."""
    if settings.data or own is None:
        return settings
    applied = {name: own.manifest.settings[name] for name in filters}
    for name, value in applied.items():
        if getattr(settings, name) not in (value, getattr(type(settings)(), name)):
            raise FontmillError(
                f"The lake's data was filtered with {own.dataset}.{name} = {value}. Change that with --data."
            )
    return replace(settings, **applied)


def tables_digest(tables: Iterable[pa.Table]) -> str:
    """A digest of the values alone, so that saving a file in another format changes nothing."""
    found = hashlib.sha256()
    for table in tables:
        for batch in table.to_batches(100_000):
            found.update(repr(batch.to_pydict()).encode())
    return found.hexdigest()
