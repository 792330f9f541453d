"""`ratchet run`: runs the command that the user typed, in the work tree and in a temporary checkout of the base."""
