"""Fonts for a reader, after Cai et al., Personalized Font Recommendations."""
