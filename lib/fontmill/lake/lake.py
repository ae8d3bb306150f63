"""A lake: datasets with immutable versions, and a pointer to the latest of each."""

import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from os import PathLike, fspath
from typing import Any

from fontmill.errors import DamagedFile, FontmillError, unknown
from fontmill.lake.backends import open_store
from fontmill.lake.manifest import Manifest, Pointer, decode, encode
from fontmill.lake.version import DRAFTS, Draft, Version
from fontmill.lake.views import VIEW_FILES, Dialect, view_script
from fontmill_schemas.datasets import DATASETS, schema_digest

log = logging.getLogger(__name__)


def new_version_id(now: datetime) -> str:
    return f"{now:%Y%m%dT%H%M%S}-{secrets.token_hex(2)}"


class Lake:
    def __init__(self, root: str | PathLike[str]) -> None:
        self.store = open_store(fspath(root))
        self._reported: set[str] = set()

    def pointer(self, dataset: str) -> Pointer:
        return self._decode_pointer(dataset, self.store.get(f"{dataset}/latest.json"))

    def latest(self, dataset: str) -> Version | None:
        version = self.pointer(dataset).version
        if version is None:
            return None
        if found := self._load(dataset, version):
            return found
        raise DamagedFile(f"{self.store.uri(f'{dataset}/{version}/manifest.json')} is missing.")

    def published(self) -> dict[str, Version]:
        """The latest version of each dataset that has one."""
        found = {}
        for dataset in DATASETS:
            with self._skipping_damaged(f"The {dataset} is left out until it is built again."):
                if version := self.latest(dataset):
                    found[dataset] = version
        return found

    def require(self, dataset: str) -> Version:
        """The latest version, or an error that says how to get one."""
        if version := self.latest(dataset):
            return version
        if dataset not in DATASETS:
            raise unknown("dataset", dataset, DATASETS)
        command = "run" if dataset in ("corpus", "features") else f"train {dataset}"
        raise FontmillError(f"The lake at {self.store.root} has no {dataset} yet. Try `fontmill {command}`.")

    def version(self, dataset: str, version: str) -> Version:
        if found := self._load(dataset, version):
            return found
        raise unknown(f"{dataset} version", version, (v.id for v in self.versions(dataset)))

    def find(self, version: str, dataset: str | None = None) -> Version:
        """A version of any dataset, by its id or by a start or end of the id that only it has."""
        known = [found for name in ([dataset] if dataset else DATASETS) for found in self.versions(name)]
        matches = [found for found in known if found.id.startswith(version) or found.id.endswith(version)]
        if len(matches) > 1:
            raise FontmillError(f"{version!r} could be {' or '.join(found.id for found in matches)}.")
        if not matches:
            raise unknown("version", version, (found.id for found in known))
        return matches[0]

    def versions(self, dataset: str) -> list[Version]:
        """Those that passed their gate, oldest first."""
        found = []
        for name in self.store.folders(dataset):
            with self._skipping_damaged("That version is left out, and `fontmill prune` removes it."):
                found.append(self._load(dataset, name))
        return sorted(filter(None, found), key=lambda version: version.manifest.started_at)

    def lineage(self, version: Version) -> dict[str, Version]:
        """The version and all that it was built from, by dataset."""
        found, waiting = {version.dataset: version}, [version]
        while waiting:  # nearest first, so that features have their own corpus and not their encoder's
            for dataset, name in waiting.pop(0).manifest.inputs.items():
                if dataset not in found:
                    found[dataset] = self.version(dataset, name)
                    waiting.append(found[dataset])
        return found

    def with_ancestors(self, versions: Iterable[Version]) -> set[str]:
        """The keys of these versions and their ancestors. A dataset may recur: an encoder has a corpus of its own."""
        waiting = list(versions)
        keys = {version.key() for version in waiting}
        while waiting:
            for dataset, name in waiting.pop().manifest.inputs.items():
                if f"{dataset}/{name}" not in keys:
                    keys.add(f"{dataset}/{name}")
                    with self._skipping_damaged("Later versions were built from it."):
                        waiting += filter(None, [self._load(dataset, name)])
        return keys

    def begin(self, dataset: str, inputs: Sequence[Version], settings: dict[str, Any], is_sample: bool) -> Draft:
        from importlib.metadata import version

        self.pointer(dataset)  # refuses a newer format before anything is written
        now = datetime.now(UTC)
        name = new_version_id(now)
        used = {source.dataset: source.id for source in inputs}
        draft = Draft(self.store, Manifest(dataset, name, now, version("fontmill"), used, settings, is_sample))
        draft.manifest.schema_digest = schema_digest(dataset) if dataset in DATASETS else ""
        draft.save()
        return draft

    def draft(self, dataset: str, version: str) -> Draft | None:
        """A draft that is still open, perhaps begun by another process."""
        key = f"{DRAFTS}/{dataset}/{version}/manifest.json"
        data = self.store.get(key)
        return Draft(self.store, decode(data, Manifest, self.store.uri(key))) if data else None

    def drafts(self, dataset: str) -> list[Draft]:
        found = []
        for name in self.store.folders(f"{DRAFTS}/{dataset}"):
            with self._skipping_damaged("That draft is left out."):
                found.append(self.draft(dataset, name))
        return [draft for draft in found if draft]

    def publish(self, draft: Draft) -> bool:
        """Makes a gated draft a version, and the latest unless that is pinned or from a later run."""
        started = draft.manifest.started_at

        def advance(current: Pointer) -> Pointer | None:
            if current.is_pinned or (current.as_of and current.as_of > started):
                return None
            return Pointer(draft.id, as_of=started)

        files = (entry for entry in self.store.list(draft.key()) if entry.key != draft.key("manifest.json"))
        draft.manifest.file_sizes = {entry.key.removeprefix(draft.key("")): entry.size for entry in files}
        draft.write_file("manifest.json", encode(draft.manifest))
        self._move(draft.dataset, advance)
        draft.close()
        return self.pointer(draft.dataset).version == draft.id

    def promote(self, version: Version, pin: bool = False) -> None:
        self._move(version.dataset, lambda _: Pointer(version.id, pin, datetime.now(UTC)))

    def retire(self, version: Version) -> None:
        """Leaves the dataset with no latest version, if this is it."""
        self._move(version.dataset, lambda now: Pointer() if now.version == version.id else None)

    def repair(self, dataset: str) -> None:
        """Rewrites a damaged latest.json, or one that points to a version whose manifest is damaged."""
        key = f"{dataset}/latest.json"
        data = self.store.get(key)
        with self._skipping_damaged("The newest whole version becomes the latest."):
            if data is not None:
                decode(data, Pointer, self.store.uri(key))
                self.latest(dataset)
            return
        self._move(dataset, lambda _: self._newest_pointer(dataset))

    def repair_views(self) -> None:
        """They hold absolute paths, so they go out of date when a lake is moved or copied."""
        versions = self.published().values()
        if any(view_script(versions, dialect) != (self.store.get(key) or b"") for key, dialect in VIEW_FILES.items()):
            try:
                self._write_views()
            except OSError as error:  # an analyst may only be allowed to read
                log.warning("The lake's views are out of date, and could not be rewritten: %s", error)

    def _write_views(self) -> None:
        def change(dialect: Dialect, stored: bytes | None) -> bytes | None:
            # Read afresh on each attempt, so that the last writer has seen every other dataset's move.
            script = view_script(self.published().values(), dialect)
            return None if script == (stored or b"") else script

        for key, dialect in VIEW_FILES.items():
            self.store.update(key, partial(change, dialect))

    def _load(self, dataset: str, version: str) -> Version | None:
        key = f"{dataset}/{version}/manifest.json"
        data = self.store.get(key)
        return None if data is None else Version(self.store, decode(data, Manifest, self.store.uri(key)))

    def _decode_pointer(self, dataset: str, data: bytes | None) -> Pointer:
        with self._skipping_damaged("The newest version stands in, until a run or `fontmill promote` rewrites it."):
            return Pointer() if data is None else decode(data, Pointer, self.store.uri(f"{dataset}/latest.json"))
        return self._newest_pointer(dataset)

    def _newest_pointer(self, dataset: str) -> Pointer:
        versions = self.versions(dataset)
        return Pointer(versions[-1].id, as_of=versions[-1].manifest.started_at) if versions else Pointer()

    @contextmanager
    def _skipping_damaged(self, consequence: str) -> Iterator[None]:
        """One damaged file must not block every command."""
        try:
            yield
        except DamagedFile as error:
            if str(error) not in self._reported:
                self._reported.add(str(error))
                log.warning("%s %s", error, consequence)

    def _move(self, dataset: str, choose: Callable[[Pointer], Pointer | None]) -> None:
        def change(data: bytes | None) -> bytes | None:
            moved = choose(self._decode_pointer(dataset, data))
            return encode(moved) if moved else None

        self.store.update(f"{dataset}/latest.json", change)
        self._write_views()
