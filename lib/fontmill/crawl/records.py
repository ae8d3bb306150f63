"""The crawler's two records: a Visit is a URL to fetch, and an Answer is what its host last said."""

import zlib
from typing import Any, Literal

import msgspec
from yarl import URL

from fontmill.sources import urls
from fontmill_schemas.statuses import LocationOutcome

Role = Literal["file", "seed", "page", "sitemap", "api"]

BUCKETS = 64
"""Hosts are hashed into this many buckets. The index is stored by bucket, so changing it loses the index."""

LINKS_VERSION = 1
"""Raise it when a page would give other links, so that unchanged pages are read again."""


class Visit(msgspec.Struct, array_like=True, gc=False):
    url: str
    """Without credentials, so the lake may store it."""
    secret: str | None = None
    """The URL with its credentials, if it has any. Visits live only in memory and on their way to workers."""
    role: Role = "file"
    scope: str = ""
    """The site and folder whose pages are followed, or `commons:` for what a wiki's API led to."""
    depth: int = 0
    redirects: int = 0
    row: str | None = None
    """The URL whose location this visit decides: its own, or the one that redirected to it."""
    has_row: bool = True
    is_named: bool = False
    """The user gave it, in a list or as a seed."""
    lacks_signature: bool = False
    """The URL must be signed, and the page that gives the signed link failed, so the last answer is reused."""
    is_forced: bool = False
    """Its source is being read again, so neither validators nor a recent answer are used."""
    attempts: int = 0


class Answer(msgspec.Struct, omit_defaults=True, gc=False):
    """The result of the latest request for a URL. It holds no credentials, and is stored by these field names."""

    outcome: str
    reason: str | None = None
    failure: str | None = None
    """Why the latest request failed, in which case the other fields are from an earlier one."""
    checked: float = 0
    """When the run that last asked began."""
    etag: str | None = None
    modified: str | None = None
    digest: str = ""
    size: int = 0
    warc: str = ""
    offset: int = 0
    length: int = 0
    role: Role = "file"
    """How a page was read: a `file` visit does not look for links."""
    links: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()
    """Further sitemaps, or further pages of an API's list."""
    branches: tuple[str, ...] = ()
    """Lists one level deeper: a category's sub-categories."""
    files: tuple[str, ...] = ()
    """Links that are known to be documents: what a PDF viewer shows, or a feed's enclosures."""
    entries: tuple[str, ...] = ()
    """The links of an RSS or Atom feed."""
    links_version: int = 0
    is_signed: bool = False
    """Its links had credentials, which only a new request can give again."""

    @property
    def is_stored(self) -> bool:
        return self.outcome == LocationOutcome.STORED and bool(self.warc)


class Failure(Exception):
    """A failed request, which leaves open whether its URL exists. The message is our own, and never quotes a URL."""

    def __init__(self, reason: str, *, is_retryable: bool = False, wait: float | None = None) -> None:
        super().__init__(reason)
        self.is_retryable, self.wait = is_retryable, wait


def visit_to(url: URL, **fields: Any) -> Visit:
    public = urls.public(url)
    return Visit(public, str(url) if public != str(url) and urls.has_secret(url) else None, **fields)


def host_of(url: str) -> str:
    """Of a public URL, without its port. A site with and without www is one machine."""
    authority = url.split("/", 3)[2]
    return (authority if authority.endswith("]") else authority.rsplit(":", 1)[0]).removeprefix("www.")


def bucket_of(url: str) -> int:
    return zlib.crc32(host_of(url).encode()) % BUCKETS


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 1)


def unpack[T](data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(zlib.decompress(data), type=kind)
