"""What users write to find things: regexes, syntax patterns, and JSON Schemas over documents."""
