"""Runs the `fontmill` command as `python -m fontmill_jobs`."""

from fontmill_jobs.cli.main import command

command()
