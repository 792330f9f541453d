"""The ways in which a rule can count. A kind returns one of them, and the rest of the core asks it."""
