"""Versioned datasets of plain Parquet, in a folder or on S3."""
