"""Checks detected pairs: by eye on a sheet of pages, and against labels."""
