"""Times ratchet beside its peers, on corpora built from published packages."""
