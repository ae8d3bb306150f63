"""The sources, font folders and exclusion lists that a lake remembers."""

from collections.abc import Callable

import msgspec

from fontmill.errors import unknown
from fontmill.lake.manifest import FORMAT_VERSION, decode, encode
from fontmill.lake.store import Store

KEY = "sources.json"
KINDS = ("documents", "fonts", "exclusions")


class Registry(msgspec.Struct):
    documents: list[str] = []
    fonts: list[str] = []
    exclusions: list[str] = []
    format_version: int = FORMAT_VERSION

    def entries(self) -> list[tuple[str, str]]:
        return [(kind, place) for kind in KINDS for place in getattr(self, kind)]


def read_registry(store: Store) -> Registry:
    return _decode(store, store.get(KEY))


def remember(store: Store, added: Registry) -> Registry:
    if added.entries():
        _edit(store, lambda entries: entries + added.entries())
    return read_registry(store)


def forget(store: Store, place: str) -> None:
    known = [known for _, known in read_registry(store).entries()]
    if place not in known:
        raise unknown("source", place, known)
    _edit(store, lambda entries: [entry for entry in entries if entry[1] != place])


def _decode(store: Store, data: bytes | None) -> Registry:
    return Registry() if data is None else decode(data, Registry, store.uri(KEY))


def _edit(store: Store, edit: Callable[[list[tuple[str, str]]], list[tuple[str, str]]]) -> None:
    def change(data: bytes | None) -> bytes:
        edited = Registry()
        for kind, place in sorted(set(edit(_decode(store, data).entries()))):
            getattr(edited, kind).append(place)
        return encode(edited)

    store.update(KEY, change)
