"""Clitic splits, parts of speech and lemmas."""
