"""Holds the counters against independent tools, on published packages."""
