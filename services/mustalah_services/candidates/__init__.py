"""The candidates worker."""
