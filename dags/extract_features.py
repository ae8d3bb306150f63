"""
### Extract features

Renders the glyphs of the latest corpus, measures each face and embeds it with the encoder, on a GPU if the
worker has one. Faces that have not changed are carried over. Runs when a corpus or an encoder is published.

**When it fails**, the published features are untouched.

- *The gate failed*: the log names the table, the expectation and example rows. If the catalogue was meant to
  shrink, trigger a run with `accept_change`.
- *Spark, the store or the GPU failed*: the task retries by itself. After that, clear it.
"""

from airflow.sdk import DAG

from fontmill_jobs.scheduling.tasks import asset, dag_options, report, step

with DAG(
    "extract_features", schedule=asset("corpus") | asset("encoder"), doc_md=__doc__, **dag_options("features")
) as dag:
    step("extract_features", hours=24, publishes="features", uses_gpu=True)() >> report()
