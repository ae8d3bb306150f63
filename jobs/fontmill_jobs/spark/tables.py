"""Moves tables between a lake and Spark, as Arrow batches on the workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil

import pyarrow as pa
from pyspark import SparkContext, StorageLevel, TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from fontmill.lake.parquet import Rows, stream_parquet, write_parquet
from fontmill.lake.store import Store
from fontmill.lake.version import Draft, Version
from fontmill_jobs.spark.session import core_count
from fontmill_schemas.table import Table

Batches = Iterator[pa.RecordBatch]
COUNT = pa.schema([("rows", pa.int64())])
ITEMS_PER_TASK = 64


def map_arrow(frame: DataFrame, function: Callable[[Batches], Iterable[Rows]], schema: pa.Schema) -> DataFrame:
    """`mapInArrow`, but matching columns by name, and taking tables as well as batches."""
    spark_schema = from_arrow_schema(schema)
    exact = to_arrow_schema(spark_schema)

    def conform(batches: Batches) -> Batches:
        for rows in function(batches):
            if rows.num_rows:
                cast = rows.select(exact.names).cast(exact)
                yield from cast.to_batches(10_000) if isinstance(cast, pa.Table) else [cast]

    return frame.mapInArrow(conform, spark_schema)


def map_items(
    spark: SparkSession, items: Sequence[str], function: Callable[[Iterator[str]], Iterable[Rows]], schema: pa.Schema
) -> DataFrame:
    """Spreads a list of names, such as those of files, over the workers."""
    names = spark.sparkContext.broadcast(list(items))

    def look_up(batches: Batches) -> Iterable[Rows]:
        return function(names.value[index] for batch in batches for index in batch["id"].to_pylist())

    return map_arrow(spark.range(len(items), numPartitions=task_count(spark.sparkContext, len(items))), look_up, schema)


def shuffle_partitions(frame: DataFrame) -> int:
    return int(frame.sparkSession.conf.get("spark.sql.shuffle.partitions") or 1)


def spread(frame: DataFrame, partitions: int, *columns: str) -> DataFrame:
    """`repartition`, but with no shuffle where one partition is wanted."""
    return frame.coalesce(1) if partitions == 1 else frame.repartition(partitions, *columns)


def task_count(context: SparkContext, items: int) -> int:
    """A task for each core, or more where each would have too many items, but never an empty one."""
    wanted = max(core_count(context), items // ITEMS_PER_TASK)
    return max(1, min(items, wanted))


def read_files(spark: SparkSession, store: Store, keys: Sequence[str], schema: pa.Schema) -> DataFrame:
    """The given columns of Parquet files."""

    def read(task_keys: Iterator[str]) -> Batches:
        for key in task_keys:
            yield from stream_parquet(store, key, schema.names)

    return map_items(spark, keys, read, schema)


def read_table(spark: SparkSession, version: Version, table: Table, columns: Sequence[str] = ()) -> DataFrame:
    schema = pa.schema(table.schema.field(name) for name in columns or table.schema.names)
    return read_files(spark, version.store, version.parts(table.name), schema)


def write_table(frame: DataFrame, draft: Draft, table: Table, at_most: int, rows_per_file: int = 2_000_000) -> int:
    """Writes the table in its declared order, and returns its row count.

    `at_most` is an upper bound on that count. If it fits in one file, the rows need not be counted first.
    """
    frame = frame.select(*table.schema.names)
    draft.store.delete(draft.key(table.name))  # an earlier attempt may have written more files
    files = 1 if at_most <= rows_per_file else ceil(frame.persist(StorageLevel.DISK_ONLY).count() / rows_per_file)
    if files > 1:
        partitioned = frame.repartitionByRange(files, *table.order)
    else:  # without a shuffle, all the work before it would be one task too
        partitioned = frame.coalesce(1) if shuffle_partitions(frame) == 1 else frame.repartition(1)

    def write(batches: Batches) -> Batches:
        yield pa.record_batch([[draft.write_part(table, partition_id(), batches)]], schema=COUNT)

    counts = map_arrow(partitioned.sortWithinPartitions(*table.order), write, COUNT).collect()
    frame.unpersist()
    if not counts:  # Spark calls nothing on an empty partition, and an empty table still needs its schema
        draft.write_part(table, 0, [])
    return sum(row.rows for row in counts)


def write_files(frame: DataFrame, store: Store, folder: str, schema: pa.Schema) -> None:
    """Writes intermediate files, one for each partition, unsorted."""
    store.delete(folder)

    def write(batches: Batches) -> Batches:
        rows = write_parquet(store, f"{folder}/{partition_id()}.parquet", schema, batches)
        yield pa.record_batch([[rows]], schema=COUNT)

    map_arrow(frame, write, COUNT).collect()


def whole_groups(batches: Batches, column: str) -> Iterator[pa.Table]:
    """Regroups batches that are sorted by a column, so that all the rows with one value are in one table."""
    rest = None
    for batch in batches:
        rows = pa.Table.from_batches([*(rest.to_batches() if rest else []), batch])
        if rows:
            last_group = rows[column].index(rows[column][-1]).as_py()
            rest = rows.slice(last_group)
            if last_group:
                yield rows.slice(0, last_group)
    if rest:
        yield rest


def partition_id() -> int:
    context = TaskContext.get()
    assert context, "only a Spark task has a partition"
    return context.partitionId()
