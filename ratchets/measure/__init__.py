"""Runs kinds over snapshots: each file once, cached, and on every core where that pays."""
