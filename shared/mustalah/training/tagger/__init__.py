"""Training and measuring the fast tagger."""
