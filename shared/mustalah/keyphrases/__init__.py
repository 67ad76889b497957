"""Ranking candidates as keyphrases: features, classifiers and selection."""
