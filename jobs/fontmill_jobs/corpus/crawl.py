"""Runs the crawler's rounds on Spark's workers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fontmill.errors import FontmillError
from fontmill.sources.exclusions import Exclusions
from fontmill.sources.listing import is_crawled
from fontmill_jobs.run import Run
from fontmill_jobs.spark.session import core_count


def crawl(
    run: Run,
    sources: list[str],
    exclusions: Exclusions,
    folder: str = "staging/crawl",
    on_notice: Callable[[str], None] = lambda sentence: None,
) -> list[str]:
    """Crawls the web sources, and returns listing tasks to list in their place. The results are saved in `folder`."""
    settings = run.settings.crawl
    if not settings.refetch_truncated and not any(map(is_crawled, sources)):
        return sources
    from fontmill.crawl.rounds import crawl_sources  # a lake of folders need not import an HTTP client

    context = run.spark_context
    if context.getConf().get("spark.speculation", "false") != "false":
        raise FontmillError("Set spark.speculation=false: a task's copy would crawl its hosts twice.")

    def parallel_map(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        results = context.parallelize(items, len(items)).map(partial(_attempt, function)).collect()
        if error := next((result for result in results if isinstance(result, FontmillError)), None):
            raise error
        return results

    counts = [0]
    with run.progress.stage("Crawling", unit="URLs", done=lambda: counts[-1]):
        return crawl_sources(
            sources,
            run.lake.store,
            folder,
            settings,
            exclusions,
            reread={source for source in sources if run.rereads(source)},
            parallel_map=parallel_map,
            task_count=core_count(run.spark_context),
            on_round=counts.append,
            on_notice=on_notice,
        )


def _attempt(function: Callable[[Any], Any], item: Any) -> Any:
    """A user's error travels back as a value: Spark would retry it, and bury its message in a traceback."""
    try:
        return function(item)
    except FontmillError as error:
        return error
