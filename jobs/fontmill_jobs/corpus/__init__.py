"""Rebuilding the corpus: list the sources, parse what is new, assemble the tables."""
