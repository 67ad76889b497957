"""Learning and measuring stories."""
