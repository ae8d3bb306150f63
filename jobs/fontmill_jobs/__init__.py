"""The stages of the pipeline: each reads tables, calls the library and writes tables."""
