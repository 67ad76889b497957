"""The analyzer, and the annotators that it runs."""
