"""
### Train the font encoder

Trains the encoder on the fonts of the latest corpus. The lake then uses it in place of the one that fontmill
ships, and `extract_features` follows. Trigger it by hand.

**When it fails or times out**, clear the task: training resumes from its last checkpoint.
It is skipped, with the reason in its log, when the lake has too few fonts.
"""

from airflow.sdk import DAG

from fontmill_jobs.scheduling.tasks import dag_options, report, step

with DAG("train_encoder", schedule=None, doc_md=__doc__, **dag_options("encoder")) as dag:
    step("train_encoder", hours=48, publishes="encoder", uses_gpu=True)() >> report()
