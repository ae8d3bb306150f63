import threading
from itertools import pairwise

import pytest

from tests.lib.crawl.web import Reply, in_turn, pdf, redirect


def serve_pdfs(site, count):
    site.routes |= {f"/{n}.pdf": pdf(f"{site.url} {n}") for n in range(count)}
    return [f"{site.url}/{n}.pdf" for n in range(count)]


def test_robots_is_fetched_once_a_host_however_many_rounds_and_redirects(crawl, new_site):
    home, *others = [new_site() for _ in range(4)]
    urls = serve_pdfs(home, 6)
    home.routes["/robots.txt"] = b"User-agent: *\nDisallow: /\n\nUser-agent: FontMill\nDisallow: /1*.pdf$"
    for site, url in zip(others, urls, strict=False):
        site.routes["/go"] = redirect(url)

    outcomes = crawl(crawl.listing(*urls, *(f"{site.url}/go" for site in others)), round_seconds=1e-6)

    assert {url for url in outcomes if outcomes[url] != "stored"} == {urls[1], f"{others[1].url}/go"}
    assert outcomes[urls[1]] == "disallowed"
    assert sorted(home.paths) == ["/0.pdf", "/2.pdf", "/3.pdf", "/4.pdf", "/5.pdf", "/robots.txt"]


@pytest.mark.parametrize(
    ("robots", "outcome"),
    [
        (Reply(status=403), "stored"),
        (Reply(status=503), "failed"),
        (redirect("/rules"), "disallowed"),
        (redirect("/robots.txt"), "stored"),
        (b"\xef\xbb\xbfUser-agent: *\nDisallow: /", "disallowed"),
        (b"User-agent: *\nCrawl-delay: 86400", "failed"),
    ],
)
def test_what_each_answer_for_robots_means(crawl, site, robots, outcome):
    (url,) = serve_pdfs(site, 1)
    site.routes |= {"/robots.txt": robots, "/rules": b"User-agent: *\nDisallow: /"}
    assert crawl(url) == {url: outcome}
    assert ("/0.pdf" in site.paths) == (outcome == "stored")


@pytest.mark.parametrize(
    ("tag", "outcome"),
    [
        ("noai", "opted_out"),
        ("max-snippet: 5, NoIndex", "opted_out"),
        ("fontmill: none", "opted_out"),
        ("otherbot: nofollow, noindex", "stored"),
        ("nofollow", "stored"),
    ],
)
def test_opt_outs(crawl, site, tag, outcome):
    site.routes["/a.pdf"] = Reply(pdf("a"), headers={"X-Robots-Tag": tag})
    assert crawl(f"{site.url}/a.pdf") == {f"{site.url}/a.pdf": outcome}
    assert bool(crawl.warcs()) == (outcome == "stored")


def test_an_opt_out_that_comes_later_drops_the_file(crawl, site):
    site.routes["/a.pdf"] = reply = Reply(pdf("a"), headers={"ETag": '"1"'})
    crawl(f"{site.url}/a.pdf")
    reply.headers["X-Robots-Tag"] = "noai"
    assert crawl(f"{site.url}/a.pdf") == {f"{site.url}/a.pdf": "opted_out"}


@pytest.mark.parametrize(("robots", "delay"), [(b"", 0.1), (b"User-agent: *\nCrawl-delay: 0.1", 0)])
def test_a_hosts_pace_holds_across_rounds(crawl, site, robots, delay):
    site.routes["/robots.txt"] = robots
    # One connection, so that however late a request arrives, the one after the next has not been sent.
    crawl(crawl.listing(*serve_pdfs(site, 5)), delay_seconds=delay, round_seconds=0.15, connections_per_host=1)
    times = [request.time for request in site.requests]
    assert len(times) == 6
    assert all(late - early >= 0.1 for early, late in zip(times, times[2:], strict=False))


def test_no_more_connections_than_allowed(crawl, site):
    together, open_now, counts = threading.Barrier(2, timeout=10), [], []

    def answer(request):
        open_now.append(request)
        together.wait()
        counts.append(len(open_now))
        together.wait()
        open_now.remove(request)
        return pdf(request.path)

    site.routes = {f"/{n}.pdf": answer for n in range(8)}
    crawl(crawl.listing(*(site.url + path for path in site.routes)), connections_per_host=2)
    assert counts == [2] * 8


def test_retry_after_is_waited_for(crawl, site):
    site.routes["/a.pdf"] = in_turn(Reply(status=429, headers={"Retry-After": "1"}), pdf("a"))
    assert crawl(f"{site.url}/a.pdf") == {f"{site.url}/a.pdf": "stored"}
    assert max(b.time - a.time for a, b in pairwise(site.requests)) >= 1


def test_a_long_retry_after_ends_the_visits_to_a_host(crawl, site):
    later = Reply(status=503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    urls = serve_pdfs(site, 5)
    site.routes["/0.pdf"] = later
    assert set(crawl(crawl.listing(*urls), connections_per_host=1).values()) == {"failed"}
    assert site.paths == ["/robots.txt", "/0.pdf"]


def test_a_dead_host_is_given_up_on_and_others_go_on(crawl, new_site):
    dead, alive = new_site(), new_site()
    dead.routes = {f"/{n}.pdf": Reply(status=500) for n in range(50)}
    urls = [dead.url + path for path in dead.routes]

    outcomes = crawl(crawl.listing(*urls, "http://unknown.test/a.pdf", *serve_pdfs(alive, 3)))

    assert sorted(outcomes.values()) == ["failed"] * 51 + ["stored"] * 3
    assert len(dead.requests) < 20


def test_it_names_itself(crawl, site):
    crawl(*serve_pdfs(site, 1), contact="fonts@example.org")
    (agent,) = {request.headers["User-Agent"] for request in site.requests}
    assert agent.startswith("fontmill/") and "fonts@example.org" in agent
