"""Every table of a lake, declared once."""
