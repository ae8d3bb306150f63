"""
### Train fonts for a text

Trains the models that choose a font for a text. Runs when features are published. The first time, trigger it by
hand with `text.data` set to a folder of texts and votes.

**When it fails**, the published model keeps answering, and the log names the file and row, or the expectation.
It is skipped, with the reason in its log, when there is no data or its text encoder cannot be downloaded.
"""

from airflow.sdk import DAG

from fontmill_jobs.scheduling.tasks import asset, dag_options, report, step

with DAG("train_text", schedule=[asset("features")], doc_md=__doc__, **dag_options("text")) as dag:
    step("train_text", hours=12, publishes="text", uses_gpu=True)() >> report()
