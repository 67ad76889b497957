"""Assigning the entries of a house vocabulary to documents."""
