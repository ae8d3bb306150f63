"""
### Rebuild the corpus

Crawls and lists the lake's sources, parses what is new, and publishes the pair, font and glyph tables.
With nothing new, `publish` is skipped and no later DAG runs. A source given in the params is remembered.

**When a task fails**, the published corpus is untouched, and a new run reuses all that was parsed.

- *A gate failed* (`parse` or `publish`): the log names the table, the expectation and example rows.
  Mend the source and trigger a new run. If the corpus was meant to shrink, set `accept_change`.
- *A source can't be read*: mount it, or take it away with `fontmill sources remove`.
- *Documents timed out or crashed*: raise `parse.deadline_seconds` or `parse.max_memory_mb`, and set
  `retry_failed`.
- *Spark or the store failed*: the task retries by itself. After that, clear it.
"""

from airflow.sdk import DAG

from fontmill_jobs.scheduling.tasks import dag_options, report, step
from fontmill_jobs.settings import load_settings

options = dag_options(
    "sources", "fonts", "exclude", "retry_failed", "crawl", "parse", "detect", "gate", starts_paused=True
)

with DAG("rebuild_corpus", schedule=load_settings().airflow.schedule, doc_md=__doc__, **options) as dag:
    crawled = step("crawl", hours=96)()
    parsed = step("parse", hours=96)(crawled)
    assembled = step("assemble", hours=12)(parsed)
    step("publish", hours=4, publishes="corpus")(assembled) >> report()
