"""Documents, normalisation, tokens and sentences."""
