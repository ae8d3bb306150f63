"""Serves a study's pages and stores its answers. Nothing else in the folder can be asked for."""

import asyncio
import logging
import signal
import time
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.helpers import is_ip_address
from aiohttp.typedefs import Handler

from fontmill.errors import FontmillError
from fontmill.study.answers import AnswerLog, read_answers
from fontmill.study.folder import PAGES, read_plan
from fontmill.study.participants import Participants, Reply, Visit

MAX_BODY_BYTES = 16_384
BODY_SECONDS = 10
WINDOW_SECONDS = 10
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class RateLimit:
    """Counts each address's requests in memory, and forgets all addresses with each new window."""

    def __init__(self, per_second: int) -> None:
        self.most, self.window, self.counts = per_second * WINDOW_SECONDS, 0.0, Counter[str | None]()

    def allows(self, address: str | None) -> bool:
        if (now := time.monotonic()) >= self.window:
            self.window, self.counts = now + WINDOW_SECONDS, Counter()
        self.counts[address] += 1
        return self.counts[address] <= self.most


def application(folder: Path, log: AnswerLog, names: Collection[str], rate: int) -> web.Application:
    """`names` are the host names by which participants reach the server, besides localhost and its addresses."""
    participants, limit = Participants(read_plan(folder), read_answers(folder)), RateLimit(rate)
    files = {path.relative_to(folder / PAGES).as_posix(): path for path in (folder / PAGES).rglob("*")}
    files = {name: path for name, path in files.items() if path.is_file() and not path.is_symlink()}
    if missing := {"index.html", *participants.plan.font_files.values()} - files.keys():
        raise FontmillError(f"{folder / PAGES / min(missing)} is missing.")
    known_names = {"localhost", *map(str.lower, names)}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not limit.allows(request.remote):
            raise web.HTTPTooManyRequests(headers={"Retry-After": str(WINDOW_SECONDS)})
        # Another site could otherwise point its own name at this address, and so become the same origin.
        host = request.host.lower().rsplit("]" if "]" in request.host else ":", 1)[0].lstrip("[")
        if host not in known_names and not is_ip_address(host):
            raise web.HTTPForbidden(text="This study is not served under that name. Its owner can add it with --name.")
        return await handler(request)

    async def page(request: web.Request) -> web.StreamResponse:
        if path := files.get(request.match_info["name"] or "index.html"):
            return web.FileResponse(path)
        raise web.HTTPNotFound

    async def screen(request: web.Request) -> web.Response:
        return web.json_response(participants.screen(await _body(request, Visit)))

    async def answer(request: web.Request) -> web.Response:
        reply = await _body(request, Reply)
        try:  # nothing is awaited here, so two copies of an answer cannot both be stored
            was_stored = participants.store(reply, log)
        except FontmillError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        except OSError as error:
            logging.getLogger(__name__).warning("An answer could not be stored, and will be sent again: %s", error)
            raise web.HTTPServiceUnavailable from None
        return web.json_response(participants.screen(reply) | {"was_stored": was_stored})

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    app = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    app.add_routes([web.post("/screen", screen), web.post("/answer", answer), web.get("/{name:.*}", page)])
    app.on_response_prepare.append(add_headers)
    return app


async def _body[Body: Visit](request: web.Request, kind: type[Body]) -> Body:
    # A browser sends JSON to another site only after a preflight request, which this server never grants.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType
    if request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise web.HTTPForbidden
    try:
        return msgspec.json.decode(await asyncio.wait_for(request.read(), BODY_SECONDS), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    except TimeoutError:
        raise web.HTTPRequestTimeout from None


def _without_address(record: logging.LogRecord) -> bool:
    """aiohttp names the client, and quotes its headers, when a request fails."""
    cause = record.exc_info[0].__name__ if record.exc_info and record.exc_info[0] else "no cause is known"
    record.msg, record.args, record.exc_info = "A request failed: %s", (cause,), None
    return True


async def serve(
    folder: Path, host: str, port: int, names: Collection[str], rate: int, on_start: Callable[[int], object]
) -> None:
    """Until it is interrupted or terminated. `on_start` is given the port."""
    read_plan(folder)  # before the answers' file is opened, which would create it
    logger, stopped = logging.getLogger(f"{__name__}.requests"), asyncio.Event()
    logger.addFilter(_without_address)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    with closing(AnswerLog(folder)) as log:
        app = application(folder, log, [host, *names], rate)
        runner = web.AppRunner(app, access_log=None, logger=logger, keepalive_timeout=60, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port).start()
            on_start(runner.addresses[0][1])
            await stopped.wait()
        finally:
            await runner.cleanup()
