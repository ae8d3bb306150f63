"""The links in pages and sitemaps, and which of them a crawl follows."""

import gzip
import io
import mimetypes
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree

from selectolax.lexbor import LexborHTMLParser
from yarl import URL

from fontmill.crawl.records import Role, Visit
from fontmill.sources import urls
from fontmill.sources.kinds import GZIP
from fontmill.sources.web import PRODUCT

PAGE_BYTES = 10 << 20
SITEMAP_BYTES = 50 << 20
"""The limit of the sitemap protocol."""
NO_FOLLOW = frozenset({"none", "nofollow", "noai"})
_LINK_ATTRIBUTES = {"a": "href", "area": "href", "iframe": "src", "frame": "src", "embed": "src", "object": "data"}
_LINKS = ", ".join(f"{tag}[{attribute}]" for tag, attribute in _LINK_ATTRIBUTES.items())
_MAY_BE_A_FILE = re.compile(r"pdf|download|attachment|/(files?|documents?|media|bitstreams?)/", re.IGNORECASE)


class Links(NamedTuple):
    """The fields of an Answer that hold URLs, with their credentials."""

    links: Iterable[URL] = ()
    indexes: Iterable[URL] = ()
    branches: Iterable[URL] = ()


def page_links(body: bytes, url: URL, charset: str | None) -> Links:
    try:
        page = LexborHTMLParser(body.decode(charset or "utf-8", errors="replace"))
    except LookupError:
        return page_links(body, url, None)
    targets = [node.attrs.get(_LINK_ATTRIBUTES[str(node.tag)]) for node in page.css(_LINKS)]
    for meta in page.css("meta[content]"):
        name = (meta.attrs.get("name") or meta.attrs.get("http-equiv") or "").lower()
        content = meta.attrs.get("content") or ""
        if name in ("robots", PRODUCT) and NO_FOLLOW.intersection(re.split(r"[,\s]+", content.lower())):
            return Links()
        if name == "citation_pdf_url":
            targets.append(content)
        elif name == "refresh":
            targets.append(content.partition("=")[2].strip("'\" "))
    if base := page.css_first("base[href]"):
        url = urls.parse(base.attrs.get("href") or "", url) or url
    return Links([link for link in resolved(targets, url) if _is_page_or_pdf(link)])


def sitemap_links(body: bytes, url: URL) -> Links:
    """Of a sitemap, a sitemap index or a text sitemap, gzipped or not. A broken one gives what it can."""
    found: list[str | None] = []
    root = ""
    with suppress(ElementTree.ParseError, OSError, EOFError, zlib.error, LookupError, ValueError):
        if body.startswith(GZIP):
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(SITEMAP_BYTES)
        body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
        if body.startswith(b"http"):
            return Links(resolved(body.decode(errors="replace").splitlines(), url))
        for event, element in ElementTree.iterparse(io.BytesIO(body), ("start", "end")):
            root = root or element.tag
            if event == "end":
                if element.tag.rpartition("}")[2] == "loc":
                    found.append(element.text)
                element.clear()
    if root.endswith("sitemapindex"):
        return Links(indexes=resolved(found, url))
    return Links([link for link in resolved(found, url) if _is_page_or_pdf(link)])


def resolved(targets: Iterable[str | None], base: URL) -> Iterator[URL]:
    return filter(None, (urls.parse(target, base) for target in dict.fromkeys(targets) if target))


def scope_of(seed: str) -> str:
    """A seed's site and folder, under either scheme, with or without www."""
    return _place(seed).rpartition("/")[0] + "/"


def role_of(link: str, parent: Visit) -> Role | None:
    """How a link is visited, or None if it leads out of the crawl."""
    if parent.role == "api":
        return "file"
    if f"{_place(link)}/".startswith(parent.scope):
        return "file" if urls.names_pdf(link) and not _place(link).endswith(".html") else "page"
    if parent.role == "sitemap":  # it lists the whole site, and the user asked for a folder
        return None
    is_same_site = _place(link).partition("/")[0] == parent.scope.partition("/")[0]
    may_be_a_file = is_same_site and _MAY_BE_A_FILE.search(link, link.index("/", len("https://")))
    return "file" if may_be_a_file or urls.names_pdf(link) else None


def _place(url: str) -> str:
    return url.partition("//")[2].removeprefix("www.").partition("?")[0]


def _is_page_or_pdf(url: URL) -> bool:
    kind = mimetypes.types_map.get(url.suffix.lower(), "html")
    return "html" in kind or kind == "application/pdf" or urls.names_pdf(str(url))
