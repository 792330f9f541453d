"""Today's debt: how much there is, where it stands and who owns it."""
