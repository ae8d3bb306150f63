"""Starts the Spark session, and sizes jobs for its cluster."""

import os
import re
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from fontmill.errors import FontmillError
from fontmill_jobs.spark.allocation import requested_cores, wait_for_executors
from fontmill_jobs.spark.settings import SparkSettings
from fontmill_jobs.spark.warm_up import warm_up_sql
from fontmill_jobs.spark.workers import choose_python, share_s3_settings

OLDEST_JAVA = 17
FEW_DOCUMENTS = 250
"""So few are handled in one partition, which spares Spark most of its shuffles."""
LOGGING = Path(__file__).with_name("log4j2.properties")
# Python does the heavy work, and Java mostly loads classes and plans queries. Its optimising compiler and its check of
# Spark's own bytecode would cost more than they save.
JAVA_OPTIONS = (
    "-XX:+UseParallelGC -XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)

CONF = {
    "spark.app.name": "fontmill",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.speculation": "false",  # a second copy of a crawling task would double the load on its hosts
    "spark.sql.execution.arrow.pyspark.validateSchema.enabled": "true",
    # Spark can only guess the size of Python's output, so broadcast only what a shuffle has measured.
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
    "spark.sql.ui.explainMode": "simple",  # each query's plan is described, whether or not there is a UI
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    "spark.executorEnv.PYTHONWARNINGS": "ignore::FutureWarning,ignore::DeprecationWarning",
}


def active_context() -> SparkContext | None:
    if context := SparkContext._active_spark_context:
        share_s3_settings(context)
    return context


def start_context(settings: SparkSettings) -> SparkContext:
    """Enough for work on RDDs. The SQL session takes seconds more, and is made in the background."""
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we pass only Arrow
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    conf = dict(CONF)
    if "PYSPARK_GATEWAY_PORT" not in os.environ:  # under spark-submit, Java runs and has its master
        require_java()
        conf |= {"spark.master": settings.master, "spark.driver.memory": settings.driver_memory}
        conf["spark.driver.extraJavaOptions"] = JAVA_OPTIONS
        if "SPARK_CONF_DIR" not in os.environ:  # which holds the user's own logging
            conf["spark.driver.extraJavaOptions"] += f" -Dlog4j2.configurationFile={LOGGING.as_uri()}"
        if settings.master.startswith("local"):
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
            conf["spark.python.daemon.module"] = "fontmill_jobs.spark.daemon"
        if settings.master == "local[*]":
            conf["spark.master"] = "local[*,3]"  # without retries, one dead worker would abort the job
    conf |= settings.properties
    with ThreadPoolExecutor() as pool:
        pool.submit(import_module, "pandas")  # Arrow and Spark will both import it, and now there is only waiting to do
        context = SparkContext(conf=SparkConf().setAll(list(conf.items())))
    try:
        share_s3_settings(context)
        choose_python(context)
        wait_for_executors(context)
    except BaseException:
        context.stop()  # or the next job would find it active, and use it as it is
        raise
    warm_up_sql(context)
    return context


def core_count(context: SparkContext) -> int:
    """How many tasks can run at once, counting executors that have yet to start."""
    return max(context.defaultParallelism, requested_cores(dict(context.getConf().getAll())))


def fit_shuffles(spark: SparkSession, documents: int) -> int:
    """Sets as many shuffle partitions as a corpus of this size needs, and no more: each costs a Python task."""
    partitions = 1 if documents <= FEW_DOCUMENTS else max(core_count(spark.sparkContext), documents // 50_000)
    spark.conf.set("spark.sql.shuffle.partitions", partitions)
    return partitions


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    found = re.search(r'version "(\d+)', banner)
    if not found or int(found[1]) < OLDEST_JAVA:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        problem = f"the Java {where} is older" if found else f"there is no Java {where}"
        raise FontmillError(
            f"Spark needs Java {OLDEST_JAVA} or later, and {problem}. "
            "On Debian or Ubuntu: apt install openjdk-17-jre-headless. On macOS: brew install --cask temurin@17"
        )
