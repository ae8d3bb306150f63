"""Each dataset's typed metadata, which its manifest stores as `facts` for the code that reads the version later."""

import msgspec


class CorpusFacts(msgspec.Struct):
    sources: list[str] = []
    files: dict[str, int] = {}
    """The number of files under each source that is not crawled."""


class PairingFacts(msgspec.Struct):
    tasks: list[str]
    """Those that had enough pairs for a model."""
    commonest_header: str
    unlisted_tasks: list[str] = []
    """Those that learned from the corpus, since the user's list has no pairs for them."""


class TextFacts(msgspec.Struct):
    source: str | None = None
    """Where the voted texts were read from, if there are any."""
    vote_statistics: dict[str, float] = {}
    no_headers: str | None = None
    """Why nothing was learned from the corpus's headers."""


class ReadabilityFacts(msgspec.Struct):
    source: str
    """Where the study was read from."""
    dropped: dict[str, int]
    """What each filter removed."""
    gains_over_random: dict[str, tuple[float, float, float]] = {}
    """Words a minute by method, with the ends of the 95% interval."""
