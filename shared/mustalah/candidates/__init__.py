"""Noun-phrase candidates, stop words and phrase matching."""
