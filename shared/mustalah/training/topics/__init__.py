"""Training and evaluating the topic classifier."""
