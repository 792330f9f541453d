"""Keep the debt a repository has, and refuse any more."""

__version__ = "0.1.0"
