"""Learning house tags from a tagged archive."""
