"""The steps as Airflow tasks. DAG files import this, so it loads nothing heavy until a task runs."""
