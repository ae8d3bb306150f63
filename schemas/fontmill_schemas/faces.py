"""Facts that the tables and the encoder share. This imports nothing, so the encoder runs without Arrow."""

FEATURE_COUNT = 768
MIN_LETTERS = 8
CATEGORIES = ("serif", "sans", "slab", "mono", "script", "display")
