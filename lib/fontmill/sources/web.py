"""Ranged reads from a web archive that the user named, such as Common Crawl's."""

import errno
import os
from functools import lru_cache
from importlib.metadata import version

import urllib3

PRODUCT = "fontmill"
# The archive answers 503 to ask for a slower pace. The pauses add up to half a minute.
RETRY = urllib3.Retry(5, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False)


def user_agent(contact: str | None = None) -> str:
    return f"{PRODUCT}/{version(PRODUCT)} (typography research crawler{f'; {contact}' if contact else ''})"


def get_range(url: str, span: str, length: int) -> bytes:
    pool, agent = _pool(os.getpid())
    headers = {"Range": span, "User-Agent": agent}
    try:
        response = pool.request("GET", url, headers=headers, redirect=False, preload_content=False)
        if response.status != 206:  # a 200 would be the whole gigabyte
            response.close()
            raise OSError(errno.EIO, f"The archive answered HTTP {response.status} to a ranged request")
        return response.read(length, decode_content=False)
    except urllib3.exceptions.HTTPError as error:
        raise OSError(errno.EIO, f"The archive cannot be reached ({type(error).__name__})") from None


@lru_cache(maxsize=1)
def _pool(pid: int) -> tuple[urllib3.PoolManager, str]:
    """Keyed by process, because a forked child must not share its parent's connections."""
    return urllib3.PoolManager(retries=RETRY, timeout=30, maxsize=8), user_agent()
