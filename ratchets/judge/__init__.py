"""From two snapshots to a verdict: gathers what the law needs, and words what it rules."""
