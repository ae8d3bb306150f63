"""Files a second: our crawler, Scrapy's files pipeline, and a bare aiohttp client that keeps nothing.

    python -m benchmarks.crawl [--hosts 128] [--files 6400] [--kilobytes 100] [--pace 0.05]

One process serves every host on a loopback address of its own, and answers after 50 ms. Each crawler runs in
one fresh process, obeys robots.txt, and has the same limits for a host. Start-up and imports are not timed.
Needs `pip install scrapy`, and Linux for the addresses.
"""

import argparse
import asyncio
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

LATENCY_SECONDS = 0.05
CONNECTIONS_PER_HOST = 2
Crawl = tuple[Callable[[], object], Callable[[], int]]
"""What is timed, and what then counts the files that it stored."""


def serve(host_count: int, size: int, pipe: Connection) -> None:
    filler = os.urandom(size)

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while request := await reader.readuntil(b"\r\n\r\n"):
                path = request.split()[1]
                body = b"User-agent: *\nDisallow: /private" if b"robots" in path else b"%PDF-" + path + filler
                await asyncio.sleep(LATENCY_SECONDS)
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        except asyncio.IncompleteReadError, ConnectionError:
            writer.close()

    async def listen() -> None:
        addresses = [f"127.1.{number // 250}.{number % 250 + 1}" for number in range(host_count)]
        servers = [await asyncio.start_server(answer, address, 0) for address in addresses]
        pipe.send(["http://{}:{}".format(*server.sockets[0].getsockname()) for server in servers])
        await asyncio.Event().wait()

    asyncio.run(listen())


def fontmill(urls: list[str], folder: Path, pace: float, connections: int) -> Crawl:
    from fontmill.crawl.rounds import crawl_sources
    from fontmill.lake.backends import open_store
    from fontmill.sources.exclusions import Exclusions
    from fontmill.sources.listing import every_location
    from fontmill.sources.settings import CrawlSettings

    (source := folder / "urls.txt").write_text("\n".join(urls))
    hosts = tuple({url.split("/")[2] for url in urls})
    settings = CrawlSettings(
        delay_seconds=pace, connections_per_host=CONNECTIONS_PER_HOST, connections=connections, private_hosts=hosts
    )
    store, tasks = open_store(str(folder / "lake")), []
    return (
        lambda: tasks.extend(crawl_sources([str(source)], store, "staging", settings, Exclusions())),
        lambda: sum(row.outcome == "stored" for task in tasks for row in every_location(task, (".pdf",))),
    )


def scrapy(urls: list[str], folder: Path, pace: float, connections: int) -> Crawl:
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    class Files(Spider):
        name = "files"

        async def start(self):  # type: ignore[no-untyped-def]
            for first in range(0, len(urls), 100):
                yield {"file_urls": urls[first : first + 100]}

    process = AsyncCrawlerProcess(
        {
            "ITEM_PIPELINES": {"scrapy.pipelines.files.FilesPipeline": 1},
            "FILES_STORE": str(folder),
            "ROBOTSTXT_OBEY": True,
            "CONCURRENT_REQUESTS": connections,
            "CONCURRENT_REQUESTS_PER_DOMAIN": CONNECTIONS_PER_HOST,
            "DOWNLOAD_DELAY": pace,
            "DOWNLOAD_DELAY_JITTER": 0,
            # As its manual advises for broad crawls; and no console, which would listen on a port.
            "COOKIES_ENABLED": False,
            "LOG_LEVEL": "ERROR",
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
    )
    process.crawl(Files)
    return process.start, lambda: sum(1 for _ in folder.rglob("*.pdf"))


def floor(urls: list[str], folder: Path, pace: float, connections: int) -> Crawl:
    import aiohttp

    bodies = []

    async def lane(session: aiohttp.ClientSession, own: list[str]) -> None:
        for url in own:
            turn = time.monotonic() + pace * CONNECTIONS_PER_HOST
            async with session.get(url) as response:
                bodies.append((await response.read())[:5])
            await asyncio.sleep(turn - time.monotonic())

    async def fetch() -> None:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            await asyncio.gather(*(lane(session, urls[first::connections]) for first in range(connections)))

    return lambda: asyncio.run(fetch()), lambda: bodies.count(b"%PDF-")


def measure(crawler: Callable[..., Crawl], urls: list[str], pace: float, connections: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        run, count = crawler(urls, Path(folder), pace, connections)
        wall, cpu = time.perf_counter(), time.process_time()
        run()
        seconds = time.perf_counter() - wall, time.process_time() - cpu
        if count() != len(urls):
            raise RuntimeError(f"{crawler.__name__} got {count()} of {len(urls)} files")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hosts", type=int, default=128)
    parser.add_argument("--files", type=int, default=6400)
    parser.add_argument("--kilobytes", type=int, default=100)
    parser.add_argument("--pace", type=float, default=0, help="least seconds between requests to a host")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=serve, args=(args.hosts, args.kilobytes * 1000, theirs), daemon=True).start()
    hosts = ours.recv()
    urls = [f"{hosts[number % len(hosts)]}/{number}.pdf" for number in range(args.files)]
    crawlers = (fontmill, scrapy, floor)
    job = partial(measure, urls=urls, pace=args.pace, connections=args.hosts * CONNECTIONS_PER_HOST)
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh:
        results = list(fresh.map(job, crawlers * args.repeats))

    print(f"{'':10}{'files/s':>9}{'range':>14}{'CPU ms a file':>15}{'CPU busy':>10}")
    for number, crawler in enumerate(crawlers):
        walls, cpus = zip(*results[number :: len(crawlers)], strict=True)
        wall, cpu = statistics.median(walls), statistics.median(cpus)
        spread = f"{args.files / max(walls):.0f}–{args.files / min(walls):.0f}"
        print(
            f"{crawler.__name__:10}{args.files / wall:9.0f}{spread:>14}{cpu / args.files * 1e3:15.2f}{cpu / wall:10.0%}"
        )


if __name__ == "__main__":
    main()
