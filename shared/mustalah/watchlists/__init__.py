"""Saved queries, and the matches that they announce."""
