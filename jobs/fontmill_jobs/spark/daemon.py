"""Starts Spark's Python workers in local mode, with less to do for each worker and each task."""

import gc
import runpy
import sys
from pathlib import Path

SPARK_ARCHIVES = ("pyspark.zip", "py4j-*.zip", "spark-core*.jar")

if __name__ == "__main__":
    # Every task has Python read the index of each archive on its path again, which takes a tenth of a second.
    # The installed pyspark is the same code.
    for entry in [entry for entry in sys.path if any(map(Path(entry).match, SPARK_ARCHIVES))]:
        sys.path.remove(entry)
        sys.path_importer_cache.pop(entry, None)

    # Workers are forked from this process, so they inherit its imports, and their garbage collections skip them.
    import pandas  # noqa: F401
    import pyarrow.compute
    import pyarrow.parquet  # noqa: F401

    import fontmill_jobs.corpus.assembly
    import fontmill_jobs.corpus.parsing  # noqa: F401

    gc.freeze()
    runpy.run_module("pyspark.daemon", run_name="__main__")
