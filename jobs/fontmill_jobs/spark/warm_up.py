"""Loads Spark's SQL engine in the background, which takes Java seconds that Python can use for other work."""

from contextlib import suppress
from threading import Thread

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from fontmill_jobs.spark.allocation import is_local

QUERY = """
    SELECT id, count(*), row_number() OVER (PARTITION BY id ORDER BY max(other.id))
    FROM range(0, 1, 1, 1) LEFT JOIN range(0, 1, 1, 1) AS other USING (id) GROUP BY id
"""


def warm_up_sql(context: SparkContext) -> None:
    """Returns at once. On a cluster it does nothing, since the query would wait for an executor."""
    if is_local(dict(context.getConf().getAll())):
        Thread(target=_query, daemon=True).start()


def _query() -> None:
    with suppress(Py4JError, PySparkException):  # the session may end first, and a real query will meet any fault
        SparkSession.builder.getOrCreate().sql(QUERY).collect()
