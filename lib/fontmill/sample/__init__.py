"""Generated inputs that exercise the pipeline offline. They say nothing about quality."""
