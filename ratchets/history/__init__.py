"""Debt over first-parent history."""
