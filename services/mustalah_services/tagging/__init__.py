"""The tagging worker."""
