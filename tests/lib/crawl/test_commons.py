"""Against an imitation of MediaWiki's Action API."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from fontmill.errors import FontmillError
from tests.lib.crawl.web import Reply, pdf

CATEGORIES = {
    "Category:Annual reports": ["0.pdf", "1.jpg", "2.pdf", "Category:Old", "3.pdf"],
    "Category:Old": ["4.pdf", "Category:Annual reports"],
}
FILES = ["0.pdf", "1.jpg", "2.pdf", "3.pdf", "4.pdf", "5.pdf"]


@pytest.fixture
def wiki(site):
    def info(name):
        return {"url": f"{site.url}/{name}", "mime": "application/pdf" if "pdf" in name else "image/jpeg"}

    def member(name):
        if name in CATEGORIES:
            return {"ns": 14, "title": name}
        return {"ns": 6, "title": f"File:{name}", "imageinfo": [info(name)]}

    def api(request):
        asked = dict(parse_qsl(urlsplit(request.target).query))
        assert (asked["action"], asked["format"], asked["maxlag"]) == ("query", "json", "5")
        if site.paths.count("/w/api.php") == 2:
            return Reply(b'{"error": {"code": "maxlag"}}', headers={"Retry-After": "0"})
        if "aimime" in asked:
            return b'{"error": {"code": "mimesearchdisabled"}}'
        if asked.get("list") == "allimages":
            names, key = FILES, "aicontinue"
        elif asked["generator"] == "search":
            assert asked["gsrsearch"] == "filemime:application/pdf maps & plans"
            names, key = FILES[2:], "gsroffset"
        else:
            names, key = CATEGORIES[asked["gcmtitle"]], "gcmcontinue"
        start = int(asked.get(key, 0))
        part = names[start : start + 2]
        found = {"allimages": list(map(info, part))} if "list" in asked else {"pages": list(map(member, part))}
        further = {"continue": {key: start + 2, "continue": "-||"}} if names[start + 2 :] else {}
        return json.dumps({"query": found} | further).encode()

    site.routes = {"/w/api.php": api, "/robots.txt": b"User-agent: *\nDisallow: /w/"}
    site.routes |= {f"/{name}": pdf(name) for name in FILES}
    return site


@pytest.mark.parametrize(
    ("source", "numbers"),
    [("commons:", "02345"), ("commons:Category:Annual_reports", "0234"), ("commons:maps & plans", "2345")],
)
def test_every_page_of_a_list_is_followed(crawl, wiki, source, numbers):
    outcomes = crawl(source, commons_api=f"{wiki.url}/w/api.php")
    files = {url: outcome for url, outcome in outcomes.items() if outcome != "page"}
    assert files == {f"{wiki.url}/{number}.pdf": "stored" for number in numbers}

    wiki.routes["/w/api.php"] = Reply(status=503)
    assert crawl(source, commons_api=f"{wiki.url}/w/api.php") == outcomes


def test_wikimedia_is_not_asked_without_a_contact(crawl):
    def spread(function, items):
        raise AssertionError("the crawl began")

    with pytest.raises(FontmillError, match=r"crawl\.contact"):
        crawl("commons:", spread=spread)
