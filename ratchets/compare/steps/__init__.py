"""The steps that work out an allowance. Each is a pure function from the allowance so far to further credits."""
