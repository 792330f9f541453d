"""The one comparison. It knows no kind, no git and no terminal, and for it higher is always worse."""
