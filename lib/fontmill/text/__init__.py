"""Fonts for a text, after Shirani et al., Let Me Choose."""
