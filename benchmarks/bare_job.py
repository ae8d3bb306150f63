"""The usual Spark recipe, as a baseline: `python -m benchmarks.bare_job FOLDER OUT [--with-images]`.

With Spark's default settings, it reads whole files, finds pairs in a Python UDF, and writes one Parquet table.
It prints the seconds that this took once Spark had started.
"""

import os
import sys
import time
from contextlib import suppress

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def write_pairs(spark: SparkSession, source: str, target: str, with_images: bool) -> None:
    @F.udf("array<struct<page: int, header: string, body: string, subheader: string>>")
    def pairs(content):
        from benchmarks.recipe import recipe_pairs

        with suppress(RuntimeError, ValueError):
            found = recipe_pairs(bytes(content), with_images)
            return [(page, *(span and span["font"] for span in spans)) for page, *spans in found]

    files = spark.read.format("binaryFile").option("recursiveFileLookup", True).load(source)
    files.select("path", F.inline(pairs("content"))).write.mode("overwrite").parquet(target)


if __name__ == "__main__":
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    session = SparkSession.builder.config("spark.driver.memory", "4g").getOrCreate()
    started = time.perf_counter()
    write_pairs(session, sys.argv[1], sys.argv[2], "--with-images" in sys.argv)
    print(time.perf_counter() - started)
