"""The files in `baselines/`: one for each rule's entries, and one in `accepted/` for each written reason."""
