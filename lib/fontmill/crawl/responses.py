"""Reading HTTP responses, and saying why there was none."""

import asyncio
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import aiohttp
from yarl import URL

from fontmill.crawl.records import Failure
from fontmill.sources import urls
from fontmill.sources.web import PRODUCT

REDIRECTS = (301, 302, 303, 307, 308)
_TAKES_A_VALUE = re.compile(r"max-[\w-]+|unavailable_after")


def robots_directives(response: aiohttp.ClientResponse) -> set[str]:
    """What X-Robots-Tag asks of all crawlers or of this one. `otherbot: noindex, noai` is not for us."""
    directives = set()
    for header in response.headers.getall("X-Robots-Tag", ()):
        agent = "*"
        for part in header.lower().split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and " " not in name and not _TAKES_A_VALUE.fullmatch(name):
                agent, name = name, rest
            if agent in ("*", PRODUCT):
                directives.update(name.split())
    return directives


def retry_after(response: aiohttp.ClientResponse) -> float | None:
    value = response.headers.get("Retry-After", "")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return None


async def read_at_most(response: aiohttp.ClientResponse, count: int) -> bytes:
    try:
        return await response.content.readexactly(count)
    except asyncio.IncompleteReadError as end:
        return end.partial


def redirect_of(response: aiohttp.ClientResponse, url: URL) -> URL | None:
    target = urls.parse(response.headers["Location"], url) if "Location" in response.headers else None
    if target and url.raw_user and not target.raw_user and target.origin() == url.origin():
        return target.with_user(url.user).with_password(url.password)
    return target


def failure_of(error: Exception) -> Failure:
    """aiohttp's own messages quote the URL, credentials and all."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return Failure("The TLS certificate is not valid")
    if isinstance(error, aiohttp.ClientSSLError):
        return Failure("The TLS handshake failed")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure("The host's name was not found", may_pass=True)
    if isinstance(error, TimeoutError):
        return Failure("Timed out", may_pass=True)
    if isinstance(error, aiohttp.ClientConnectorError):
        return Failure("Could not connect", may_pass=True)
    if isinstance(error, ValueError):
        return Failure("The URL cannot be requested")
    return Failure("The answer broke off or was not HTTP", may_pass=True)
