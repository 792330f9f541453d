"""Python's modules and projects."""
