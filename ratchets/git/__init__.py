"""Everything that knows git: the checkout, its objects, snapshots and the base."""
