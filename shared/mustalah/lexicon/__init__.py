"""Closed classes of words, each listed once."""
