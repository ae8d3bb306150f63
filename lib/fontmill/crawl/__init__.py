"""A polite crawler, which packs what it fetches into WARC files."""
