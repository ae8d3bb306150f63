"""The stages that build the corpus."""

from fontmill_jobs.stage import Job, Logic, Stage

PARSE = Stage(
    "parse",
    "fontmill_jobs.corpus.stages.parse:parse_documents",
    # Only for what is read out of a PDF or a font file, since a new version parses every file again.
    Logic(3, ("pymupdf", "fonttools", "cld3-py")),
    outputs=("documents", "locations", "font_files"),
    settings=("parse", "detect"),
    uses_spark=True,
    timeout_hours=96,
)

REBUILD_CORPUS = Job(
    "rebuild_corpus",
    "corpus",
    "Crawls and parses the lake's sources into tables of pairs, fonts and glyphs",
    (
        Stage(
            "crawl",
            "fontmill_jobs.corpus.stages.crawl:crawl_sources",
            settings=("crawl",),
            uses_spark=True,
            timeout_hours=96,
        ),
        PARSE,
        Stage(
            "assemble",
            "fontmill_jobs.corpus.stages.assemble:assemble_tables",
            # For all that is derived from the parsed shards, in any table of the corpus.
            Logic(1, ("publicsuffixlist",)),
            outputs=("document_fonts", "header_body_pairs", "header_subheader_pairs", "pair_counts", "fonts", "glyphs"),
            uses_spark=True,
        ),
    ),
    is_scheduled=True,
    options=("sources", "remove_sources", "fonts", "exclude", "aliases", "metadata", "reread", "retry_failed"),
    after_publish="fontmill_jobs.corpus.sample:retire_sample",
    after_failure="fontmill_jobs.corpus.sources:forget_failed_sources",
)
