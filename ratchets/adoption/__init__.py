"""What `init` finds out about a repository, and the configuration that it drafts."""
