"""Font pairing, after Jiang et al., Visual Font Pairing."""
