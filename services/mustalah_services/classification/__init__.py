"""The classification worker."""
