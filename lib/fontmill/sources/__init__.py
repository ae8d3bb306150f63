"""Finding PDFs and font files, and reading their bytes."""
