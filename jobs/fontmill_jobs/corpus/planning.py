"""Cuts the files that are to be parsed into shards of equal weight."""

from itertools import accumulate
from math import ceil
from typing import NamedTuple

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from fontmill_jobs.spark.tables import shuffle_partitions

# A file's weight is its size within these bounds: each file has a fixed cost, and large ones are mostly images.
FILE_WEIGHT = (50_000, 4_000_000)
SHARD_WEIGHT = (12_000_000, 250_000_000)
SHARDS_PER_CORE = 24


class ShardPlan(NamedTuple):
    locations: DataFrame
    """With a partition for each shard."""
    files: int
    weight: int


def plan_shards(locations: DataFrame, cores: int) -> ShardPlan | None:
    """Neighbours in an archive stay together, so that a shard opens few of them and reads forwards.

    A file's shard follows from the weight of all the files before it. So that no task sorts them all, the archives
    are hashed into groups, and a group's running sum starts from the total of the groups before it.
    """
    group_count = shuffle_partitions(locations)
    grouped = locations.withColumn("group", F.pmod(F.hash("container"), F.lit(group_count)))
    weight = F.least(F.greatest("size", F.lit(FILE_WEIGHT[0])), F.lit(FILE_WEIGHT[1]))
    sums = grouped.groupBy("group").agg(F.count("*").alias("files"), F.sum(weight).alias("weight")).collect()
    if not sums:
        return None
    weights = {row.group: row.weight for row in sums}
    *starts, total = accumulate((weights.get(group, 0) for group in range(group_count)), initial=0)
    files = sum(row.files for row in sums)
    count = min(files, shard_count(total, cores))

    in_order = Window.partitionBy("group").orderBy("container", "offset", "uri")
    running_sum = F.sum(weight).over(in_order.rowsBetween(Window.unboundedPreceding, 0))
    middle = F.get(F.lit(starts), "group") + running_sum - weight / 2
    numbered = grouped.withColumn("number", (middle / total * count).cast("int"))
    return ShardPlan(numbered.repartitionById(count, "number"), files, total)


def shard_count(weight: int, cores: int) -> int:
    """Enough to keep every core busy to the end and to lose little in a crash, but none so small as to waste."""
    lightest, heaviest = SHARD_WEIGHT
    each = min(max(weight / (cores * SHARDS_PER_CORE), lightest), heaviest)
    return cores * ceil(weight / each / cores)
