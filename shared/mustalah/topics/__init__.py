"""What a document is about: a linear model or topic vocabularies, with calibrated scores."""
