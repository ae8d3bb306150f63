"""From the bytes of a PDF to its font pairs and glyphs."""
