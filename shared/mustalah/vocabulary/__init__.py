"""House vocabularies: their entries, and reading them from files."""
