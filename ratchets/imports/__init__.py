"""What imports refer to: resolution, manifests and the graph of first-party files."""
