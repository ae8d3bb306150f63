"""Fetches WARC records by byte range from an archive on the web, such as Common Crawl's, at a polite pace."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING

from fontmill.lake.store import Store
from fontmill.sources.rate_limit import RateLimit
from fontmill.sources.settings import CrawlSettings
from fontmill.sources.streams import CHUNK_BYTES
from fontmill.sources.user_agent import user_agent

if TYPE_CHECKING:
    from urllib3 import PoolManager

ATTEMPTS = 6
IN_MEMORY_BYTES = 16 << 20
_MISSING = (404, 410)


class _Refused(Exception):
    def __init__(self, reason: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.status, self.retry_after = status, retry_after

    @property
    def is_retryable(self) -> bool:
        """Common Crawl's limiter answers with 4xx, and its overloaded bucket with 5xx."""
        return self.status is None or (self.status >= 400 and self.status not in (*_MISSING, 416))


@dataclass(frozen=True)
class RangeClient:
    """All the clients of a lake share one rate limit, and any failure slows them all."""

    settings: CrawlSettings
    store: Store
    _missing: dict[str, str] = field(default_factory=dict, compare=False)
    """Files that the archive lacks, with its answer. Their other records are not asked for."""

    @contextmanager
    def open_range(self, url: str, offset: int, length: int) -> Iterator[IO[bytes]]:
        """Raises OSError if the archive will not give the bytes."""
        with SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
            self._download(url, offset, length, file)
            file.seek(0)
            yield file

    def _download(self, url: str, offset: int, length: int, file: IO[bytes]) -> None:
        if url in self._missing:
            raise OSError(errno.EIO, self._missing[url])
        limit = RateLimit(self.store, self.settings.common_crawl_requests_per_second, self.settings.max_wait_seconds)
        for attempt in range(1, ATTEMPTS + 1):
            limit.wait()
            try:
                self._request(url, offset, length, file)
            except _Refused as refusal:
                limit.failed(str(refusal), refusal.retry_after)
                if refusal.status in _MISSING:
                    self._missing[url] = str(refusal)
                if attempt == ATTEMPTS or not refusal.is_retryable:
                    raise OSError(errno.EIO, str(refusal)) from None
            else:
                limit.succeeded()
                return

    def _request(self, url: str, offset: int, length: int, file: IO[bytes]) -> None:
        from urllib3.exceptions import HTTPError

        headers = {"Range": f"bytes={offset}-{offset + length - 1}", "User-Agent": user_agent(self.settings.contact)}
        deadline = time.monotonic() + self.settings.timeout_seconds
        file.seek(0)
        file.truncate()
        try:
            with _pool(os.getpid()).request("GET", url, headers=headers, preload_content=False) as response:
                if response.status != 206:  # a 200 would be the whole gigabyte
                    wait = parse_retry_after(response.headers.get("Retry-After", "")) or 0
                    raise _Refused(f"The archive answered HTTP {response.status}", response.status, wait)
                while file.tell() < length and (chunk := response.read1(CHUNK_BYTES, decode_content=False)):
                    file.write(chunk)
                    if time.monotonic() > deadline:
                        raise _Refused("The archive timed out")
        except HTTPError as error:
            raise _Refused(f"The archive could not be reached ({type(error).__name__})") from None


def parse_retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return None


@lru_cache(maxsize=1)
def _pool(pid: int) -> PoolManager:
    """Keyed by process, because a forked child must not share its parent's connections."""
    from urllib3 import PoolManager

    return PoolManager(retries=False, timeout=30, maxsize=8)
