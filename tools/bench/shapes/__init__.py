"""Jobs that can be made in any size, for the tenfold rows."""
