"""Wikimedia Commons, through MediaWiki's Action API (https://www.mediawiki.org/wiki/API:Query)."""

import msgspec
from yarl import URL

from fontmill.crawl.links import Links, resolved
from fontmill.crawl.records import Failure
from fontmill.sources.kinds import COMMONS

PDF = "application/pdf"
CATEGORY_NAMESPACE = 14
_QUERY = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_FILE_INFO = {"prop": "imageinfo", "iiprop": "url|mime"}
_EVERY_FILE = {"list": "allimages", "aiprop": "url|mime", "ailimit": "max"}


class _File(msgspec.Struct):
    url: str = ""
    mime: str = PDF


class _Page(msgspec.Struct):
    title: str = ""
    ns: int = 0
    imageinfo: list[_File] = []


class _Result(msgspec.Struct):
    pages: list[_Page] | dict[str, _Page] = []
    allimages: list[_File] = []


class _Error(msgspec.Struct):
    code: str


class _Reply(msgspec.Struct):
    query: _Result = msgspec.field(default_factory=_Result)
    error: _Error | None = None
    further: dict[str, str | int] = msgspec.field(default_factory=dict, name="continue")


def first_request(source: str, api: URL) -> URL:
    """For `commons:` (every PDF), `commons:Category:Name` or `commons:words to search for`."""
    wanted = source.removeprefix(COMMONS).strip()
    if not wanted:
        return api.with_query(_QUERY | _EVERY_FILE | {"aimime": PDF})
    if wanted.lower().startswith("category:"):
        return _category(api, wanted)
    search = {"gsrsearch": f"filemime:{PDF} {wanted}", "gsrnamespace": "6", "gsrlimit": "max"}
    return api.with_query(_QUERY | _FILE_INFO | {"generator": "search"} | search)


def reply_links(body: bytes, url: URL, wait: float | None) -> Links:
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except msgspec.DecodeError:
        raise Failure("The answer is not that of a MediaWiki API", may_pass=True) from None
    if reply.error and reply.error.code == "mimesearchdisabled":  # as on large wikis: we filter instead
        return Links(indexes=[url.without_query_params("aimime")])
    if reply.error:
        may_pass = reply.error.code in ("maxlag", "ratelimited") or reply.error.code.startswith("internal")
        raise Failure(f"The API answered {reply.error.code[:80]!r}", may_pass=may_pass, wait=wait)
    listed = reply.query.pages
    pages = list(listed.values()) if isinstance(listed, dict) else listed
    files = reply.query.allimages + [file for page in pages for file in page.imageinfo[:1]]
    # Continuation is added to the first request: the values of an earlier one must not linger.
    first = {name: value for name, value in url.query.items() if not name.endswith(("continue", "offset"))}
    return Links(
        resolved((file.url for file in files if file.mime == PDF), url),
        [url.with_query(first | reply.further)] if reply.further else [],
        [_category(url, page.title) for page in pages if page.ns == CATEGORY_NAMESPACE],
    )


def _category(api: URL, title: str) -> URL:
    members = {"gcmtitle": title.replace("_", " "), "gcmtype": "file|subcat", "gcmlimit": "max"}
    return api.with_query(_QUERY | _FILE_INFO | {"generator": "categorymembers"} | members)
