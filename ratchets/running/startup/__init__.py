"""Copied beside the base's checkout, and run by the tool's own Python."""
