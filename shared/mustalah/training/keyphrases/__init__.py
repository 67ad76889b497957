"""Training and evaluating the keyphrase ranker."""
