"""Runs the comparison on a repository: what to measure, what to hold it to, and the findings in words.

`verdict.py` is the place to start reading.
"""
