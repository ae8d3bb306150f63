"""The parse cache's keys: each folder of shards is named by a digest of the parser's logic, schema and settings."""

from fontmill.lake.store import Store
from fontmill.pdf.settings import DetectSettings
from fontmill_jobs.corpus.job import PARSE
from fontmill_jobs.corpus.shards import FILES, PARSED, VOTES, Shards
from fontmill_jobs.staleness import digest


def document_shards(store: Store, settings: DetectSettings) -> Shards:
    return Shards(store, f"{PARSED}/documents-{_parser_digest(settings)}")


def font_shards(store: Store) -> Shards:
    return Shards(store, f"{PARSED}/fonts-{_parser_digest(None)}", counts_glyphs=True)


def _parser_digest(settings: DetectSettings | None) -> str:
    return digest(str(PARSE.logic), [(field.name, str(field.type)) for field in (*FILES, *VOTES)], settings)[:16]
