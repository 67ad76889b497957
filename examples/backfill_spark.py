"""Analyse an archive of Parquet files on Spark, and write a row of results for each document.

    spark-submit --master 'local-cluster[2,1,1024]' examples/backfill_spark.py archive.parquet results

Every executor needs Mustalah with its `arrow` extra. It needs no stack, and loads the models once for each process.
"""

import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from mustalah.arrow import RESULT_SCHEMA, analyze_table


def analyse(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield from analyze_table(batch).to_batches()


def backfill(documents: DataFrame) -> DataFrame:
    # Spark would give a small file to one task, and leave the other executors idle.
    tasks = max(documents.rdd.getNumPartitions(), 2 * documents.sparkSession.sparkContext.defaultParallelism)
    articles = documents.select("id", "title", "text").repartition(tasks)
    return articles.mapInArrow(analyse, from_arrow_schema(RESULT_SCHEMA))


if __name__ == "__main__":
    source, target = sys.argv[1:]
    with SparkSession.builder.appName("mustalah-backfill").getOrCreate() as spark:
        backfill(spark.read.parquet(source)).write.parquet(target)
