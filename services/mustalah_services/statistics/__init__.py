"""The statistics service: the one owner of the store."""
