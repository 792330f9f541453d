"""What other tools' settings mean, and whether a branch made them laxer."""
