"""A polite HTTP client: robots.txt (RFC 9309), a delay between requests to a host, backoff, and giving up."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Set

import aiohttp
import msgspec
from aiohttp.abc import AbstractResolver
from aiohttp.http import HttpProcessingError
from protego import Protego
from yarl import URL

from fontmill.crawl.guard import Guard
from fontmill.crawl.records import Failure, host_of
from fontmill.crawl.responses import REDIRECTS, failure_of, read_at_most, redirect_of, retry_after
from fontmill.sources import urls
from fontmill.sources.settings import CrawlSettings
from fontmill.sources.user_agent import PRODUCT, user_agent

ROBOTS_BYTES, ROBOTS_REDIRECTS, ROBOTS_SECONDS = 512 << 10, 5, 24 * 3600
"""The least that RFC 9309 has a crawler read and follow, and the longest that it may keep the file."""
FAILED_URLS_OF_A_DEAD_HOST = 5
BACKOFF_SECONDS = 1.0
# Not every OSError: a full disk is our trouble, not the host's.
_NETWORK_ERRORS = (aiohttp.ClientError, HttpProcessingError, TimeoutError, ConnectionError, ValueError)


class RoundOver(Exception):
    """The host's delay runs past the end of this round, so the request waits for the next round."""


class Server(msgspec.Struct, array_like=True):
    """What a crawl remembers, from round to round, of one scheme, host and port."""

    robots: str = ""
    robots_time: float = 0
    robots_attempts: int = 0
    failed_urls: int = 0
    """Consecutive failures."""
    given_up: str | None = None


class PolitenessState(msgspec.Struct):
    """What a client hands to the next round's."""

    servers: dict[str, Server] = {}
    waits: dict[str, float] = {}
    """Seconds left until each host's next turn when the round ended. Not a time: workers' clocks differ."""


class Client:
    def __init__(
        self, settings: CrawlSettings, private_hosts: Set[str], state: PolitenessState, resolver: AbstractResolver
    ) -> None:
        self._settings, self._servers = settings, defaultdict(Server, state.servers)
        self._guard = Guard(resolver, private_hosts)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, resolver=self._guard, ttl_dns_cache=300, keepalive_timeout=4),
            headers={"User-Agent": user_agent(settings.contact), "Accept-Encoding": "gzip"},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=settings.timeout_seconds, sock_connect=15, sock_read=60),
            read_bufsize=1 << 18,
        )
        now = time.monotonic()
        self.deadline = now + settings.round_seconds
        self._turns = defaultdict(float, {host: now + wait for host, wait in state.waits.items()})
        self._delays: dict[str, float] = {}
        self._rules: dict[str, Protego] = {}
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def close(self) -> PolitenessState:
        await self._session.close()
        await self._guard.close()
        now = time.monotonic()
        return PolitenessState(
            dict(self._servers), {host: turn - now for host, turn in self._turns.items() if turn > now}
        )

    async def rules(self, url: str) -> Protego:
        """The robots.txt that governs a URL. A server that cannot give it is barred: this raises Failure."""
        origin = _origin(url)
        server = self._servers[origin]
        if origin not in self._rules:
            async with self._locks[origin]:
                while not server.given_up and time.time() - server.robots_time > ROBOTS_SECONDS:
                    await self._fetch_robots(origin, server)
                if origin not in self._rules:
                    self._apply_robots(origin, server)
        if server.given_up:
            raise Failure(server.given_up)
        return self._rules[origin]

    async def get[T](
        self, url: URL, public: str, headers: dict[str, str], read: Callable[[aiohttp.ClientResponse], Awaitable[T]]
    ) -> T:
        """One request, in its host's turn. Redirects are left to the caller, which checks each."""
        server = self._servers[_origin(public)]
        self._guard.check(url.raw_host or "")
        await self._take_turn(host_of(public), server)
        try:
            async with self._session.get(url, headers=headers, allow_redirects=False) as response:
                if response.status in (408, 429) or response.status >= 500:
                    raise Failure(f"HTTP {response.status}", is_retryable=True, wait=retry_after(response))
                return await read(response)
        except _NETWORK_ERRORS as error:
            raise failure_of(error) from None

    def back_off(self, url: str, failure: Failure, attempts: int) -> bool:
        """Slow the host down after a failure, and say whether the URL should be tried again."""
        server, host = self._servers[_origin(url)], host_of(url)
        if not failure.is_retryable:
            return False
        if (failure.wait or 0) > self._settings.max_wait_seconds:
            server.given_up = f"{failure}, with a Retry-After that is longer than max_wait_seconds"
            return False
        backoff = min(BACKOFF_SECONDS * 2 ** (attempts - 1), self._settings.max_wait_seconds)
        self._turns[host] = max(self._turns[host], time.monotonic() + max(failure.wait or 0, backoff))
        if attempts < self._settings.attempts:
            return True
        server.failed_urls += 1
        if server.failed_urls >= FAILED_URLS_OF_A_DEAD_HOST:
            server.given_up = f"The host was given up on: {failure}"
        return False

    def answered(self, url: str) -> None:
        self._servers[_origin(url)].failed_urls = 0

    async def _take_turn(self, host: str, server: Server) -> None:
        while not server.given_up and self._turns[host] > (now := time.monotonic()):
            if now >= self.deadline:
                raise RoundOver
            await asyncio.sleep(min(self._turns[host], self.deadline) - now)
        if server.given_up:
            raise Failure(server.given_up)
        self._turns[host] = now + self._delays.get(host, self._settings.delay_seconds)

    async def _fetch_robots(self, origin: str, server: Server) -> None:
        url: URL | None = URL(f"{origin}/robots.txt")
        try:
            for _ in range(ROBOTS_REDIRECTS + 1):
                if url is None:
                    break
                last = urls.public(url)
                server.robots, url = await self.get(url, last, {}, _read_robots)
        except Failure as failure:
            server.robots_attempts += 1
            if not self.back_off(origin + "/", failure, server.robots_attempts):
                server.given_up = server.given_up or f"robots.txt could not be fetched: {failure}"
            return
        server.robots_time = time.time()
        if last == f"{_origin(last)}/robots.txt":  # http often leads to https, whose file this is too
            self._servers[_origin(last)].robots = server.robots
            self._servers[_origin(last)].robots_time = server.robots_time
        self._apply_robots(origin, server)
        if delay := self._delays.get(host := host_of(origin + "/")):
            self._turns[host] = max(self._turns[host], time.monotonic() + delay)

    def _apply_robots(self, origin: str, server: Server) -> None:
        rules = self._rules[origin] = Protego.parse(server.robots)
        rate = rules.request_rate(PRODUCT)
        delay = max(rules.crawl_delay(PRODUCT) or 0, rate.seconds / rate.requests if rate else 0)
        host = host_of(origin + "/")
        if delay > max(self._settings.max_wait_seconds, self._settings.delay_seconds):
            server.given_up = f"The host's Crawl-delay of {delay:g} s is longer than max_wait_seconds"
        elif delay > self._delays.get(host, self._settings.delay_seconds):
            self._delays[host] = delay


async def _read_robots(response: aiohttp.ClientResponse) -> tuple[str, URL | None]:
    if response.status in REDIRECTS:
        return "", redirect_of(response, response.url)
    body = await read_at_most(response, ROBOTS_BYTES)
    return body.decode("utf-8-sig", errors="replace") if response.status < 300 else "", None


def _origin(url: str) -> str:
    return url[: url.index("/", len("https://"))]
