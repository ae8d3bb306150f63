"""The network that turns a face's glyphs into features. It needs only torch and NumPy."""
