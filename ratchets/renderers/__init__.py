"""Findings as text. Whatever comes from the user's files stays text in every format."""
