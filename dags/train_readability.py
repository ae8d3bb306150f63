"""
### Train fonts for a reader

Trains and scores FontMART and the simpler models on a reading study. Runs when features are published. The first
time, trigger it by hand with `readability.data` set to the folder of a study.

**When it fails**, the published model keeps answering, and the log names the file and row, or the expectation.
It is skipped, with the reason in its log, when there is no study.
"""

from airflow.sdk import DAG

from fontmill_jobs.scheduling.tasks import asset, dag_options, report, step

with DAG("train_readability", schedule=[asset("features")], doc_md=__doc__, **dag_options("readability")) as dag:
    step("train_readability", hours=6, publishes="readability")() >> report()
