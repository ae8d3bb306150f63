"""Adds what a user names to the lake's sources, once it is known to make sense."""

import os
from collections.abc import Sequence
from pathlib import Path

from fontmill.lake.lake import Lake
from fontmill.lake.registry import Registry, remember
from fontmill.sources.exclusions import read_exclusions
from fontmill.sources.listing import normalise


def add_sources(
    lake: Lake, documents: Sequence[str] = (), fonts: Sequence[str] = (), exclusions: Sequence[str] = ()
) -> Registry:
    added = Registry([normalise(source) for source in documents])
    if fonts:
        from fontmill.fonts.files import FONT_SUFFIXES

        added.fonts = [normalise(source, FONT_SUFFIXES) for source in fonts]
    # Links stay unresolved, as in sources, or a list's relative paths would match none of their files.
    added.exclusions = [os.path.abspath(Path(path).expanduser()) for path in exclusions]  # noqa: PTH100
    read_exclusions(added.exclusions)
    return remember(lake.store, added)
