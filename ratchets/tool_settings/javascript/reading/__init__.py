"""Settings files as values with their lines. Scripts are read as far as they are literal, and never run."""
