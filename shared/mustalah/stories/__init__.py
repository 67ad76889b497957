"""Grouping documents into stories, and finding reprints, as they arrive."""
