"""The least that a Spark pipeline does with PDFs, as a baseline: `python -m benchmarks.bare_job FOLDER OUT`.

It has Spark's default settings, finds pairs by the lean recipe in a UDF, and writes them as one Parquet table.
"""

import os
import sys
from contextlib import suppress

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def write_pairs(spark: SparkSession, source: str, target: str, with_images: bool = False) -> None:
    @F.udf("array<struct<page: int, header: string, body: string, subheader: string>>")
    def pairs(content):
        from benchmarks.recipe import recipe_pairs

        with suppress(RuntimeError, ValueError):
            found = recipe_pairs(bytes(content), with_images)
            return [(page, *(span and span["font"] for span in spans)) for page, *spans in found]

    files = spark.read.format("binaryFile").load(source)
    files.select("path", F.inline(pairs("content"))).write.mode("overwrite").parquet(target)


if __name__ == "__main__":
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    write_pairs(SparkSession.builder.config("spark.driver.memory", "4g").getOrCreate(), *sys.argv[1:])
