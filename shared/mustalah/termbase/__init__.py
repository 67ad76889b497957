"""What the text says of its terms: contexts, equivalents and definitions."""
