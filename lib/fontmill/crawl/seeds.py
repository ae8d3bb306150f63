"""The first visits that a source asks for."""

from collections.abc import Iterator
from typing import NamedTuple

from yarl import URL

from fontmill.crawl import commons
from fontmill.crawl.links import scope_of
from fontmill.crawl.records import visit_to
from fontmill.crawl.shift import Plan
from fontmill.errors import FontmillError
from fontmill.sources import urls
from fontmill.sources.kinds import COMMONS, PDF_SUFFIXES, is_url_list
from fontmill.sources.listing import every_location
from fontmill.sources.lists import read_list
from fontmill.sources.location import Location
from fontmill.sources.places import is_web

URL_COLUMNS = ("pdf_url", "url", "uri", "link")


class Sown(NamedTuple):
    mail: dict[int, bytes]
    named_hosts: set[str]
    nodes: list[str]
    count: int


def sow(plan: Plan, numbered: tuple[int, str]) -> Sown:
    number, source = numbered
    visits, hosts, invalid = [], set(), []
    for url in _addresses(plan, source):
        if isinstance(url, Location):
            invalid.append(url)
            continue
        visit = visit_to(url, is_named=is_web(source) or is_url_list(source) or source.startswith(COMMONS))
        if is_web(source):
            visit.role, visit.scope = "seed", scope_of(visit.url)
        elif source.startswith(COMMONS):
            visit.role = "api"
        if visit.is_named:
            hosts.add(str(url.raw_host))
        visits.append(visit)
    if invalid and not visits:
        raise FontmillError(f"{source} holds no URL that starts with http:// or https://.")
    nodes = [plan.save_rows(f"invalid-{number}", list(dict.fromkeys(invalid)))] if invalid else []
    return Sown(plan.post(visits), hosts, nodes, len(visits))


def _addresses(plan: Plan, source: str) -> Iterator[URL | Location]:
    if is_web(source):
        yield URL(source, encoded=True)
    elif source.startswith(COMMONS):
        yield commons.first_request(source, URL(plan.settings.commons_api))
    elif is_url_list(source):
        yield from _listed(source)
    else:
        for location in every_location(source, PDF_SUFFIXES, plan.store):
            is_wanted = location.is_truncated and not plan.exclusions.excludes(location)
            if is_wanted and (url := urls.parse(location.origin or "")):
                yield url


def _listed(source: str) -> Iterator[URL | Location]:
    entries = read_list(source, URL_COLUMNS)[0]
    first = next((number for number, entry in enumerate(entries) if "://" in entry or ".pdf" in entry), 0)
    for entry in entries[first:]:  # what comes before is a title or a header
        yield urls.parse(entry) or Location(urls.shown(entry), "invalid_url", "Not an http or https URL")
