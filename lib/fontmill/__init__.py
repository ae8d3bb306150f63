"""Typography learned from documents."""
