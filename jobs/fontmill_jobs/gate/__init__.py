"""The Great Expectations gate that a version must pass to be published."""
