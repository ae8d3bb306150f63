"""Groups documents that share boilerplate into templates, by label propagation over their shingles."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

ID_LENGTH = 16


def with_template_ids(documents: DataFrame) -> DataFrame:
    """Adds `template_id` to a frame with `document_id` and `shingle_hashes`.

    Each document takes its commonest shingle as its label, and then the commonest label among the documents that it
    shares a shingle with. Stopping there keeps chains of chance overlaps from joining unrelated documents. The id is
    that shingle's hash, so it does not depend on the order of the documents, or on any outside the template.
    """
    by_shingle = Window.partitionBy("shingle")
    shared = (
        documents.select("document_id", F.explode("shingle_hashes").alias("shingle"))
        .withColumn("frequency", F.count("*").over(by_shingle))
        .where("frequency > 1")
    )
    # Ties go to the least hash, which a lone document takes too, so its id survives the arrival of a near-duplicate.
    label = F.struct(-F.col("frequency"), "shingle")
    labels = (
        shared.withColumn("label", F.min(label).over(Window.partitionBy("document_id")))
        .withColumn("label", F.min("label").over(by_shingle))
        .groupBy("document_id")
        .agg(F.min("label")["shingle"].alias("label"))
    )
    shingle = F.coalesce("label", F.array_min("shingle_hashes"))
    # Not `lower(hex(…))`: the first call of `lower` spends two seconds on loading Unicode's tables.
    from_shingle = F.when(shingle.isNotNull(), F.format_string(f"%0{ID_LENGTH}x", shingle))
    template_id = F.coalesce(from_shingle, F.substring("document_id", 1, ID_LENGTH))
    return documents.join(labels, "document_id", "left").withColumn("template_id", template_id).drop("label")
