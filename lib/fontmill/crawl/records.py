"""What the crawler has yet to do, and what it has learnt."""

import zlib
from typing import Any, Literal, TypeVar

import msgspec
from yarl import URL

from fontmill.sources import urls
from fontmill.sources.location import STORED

T = TypeVar("T")
Role = Literal["file", "seed", "page", "sitemap", "api"]

BUCKETS = 64
"""Hosts are hashed into this many buckets. The index is stored by bucket, so changing it loses the index."""

PAGE, REDIRECT, EXCLUDED, FAILED = "page", "redirect", "excluded", "failed"


class Visit(msgspec.Struct, array_like=True, gc=False):
    url: str
    """Public: this is what the lake may hold."""
    secret: str | None = None
    """The URL with its credentials, if it has any. Visits live only in memory and on their way to workers."""
    role: Role = "file"
    scope: str = ""
    """The site and folder whose pages are followed."""
    depth: int = 0
    redirects: int = 0
    row: str | None = None
    """The URL whose location this visit decides: its own, or the one that redirected to it."""
    has_row: bool = True
    is_named: bool = False
    """The user gave it, in a list or as a seed."""
    is_unsigned: bool = False
    """The link's signature is not known today, so the last answer must do."""
    attempts: int = 0


class Answer(msgspec.Struct, omit_defaults=True, gc=False):
    """The last word from a host about a URL. It holds no credentials."""

    outcome: str
    reason: str | None = None
    failure: str | None = None
    """Why the latest request told nothing, so that the rest is from an earlier one."""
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
    is_signed: bool = False
    """Its links had credentials, which only a new request can give again."""

    @property
    def is_stored(self) -> bool:
        return self.outcome == STORED and bool(self.warc)


class Failure(Exception):
    """A request that told nothing about its URL. The message is written here, and never quotes a URL."""

    def __init__(self, reason: str, *, may_pass: bool = False, wait: float | None = None) -> None:
        super().__init__(reason)
        self.may_pass, self.wait = may_pass, wait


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


def unpack(data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(zlib.decompress(data), type=kind)
