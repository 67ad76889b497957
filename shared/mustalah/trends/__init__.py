"""What rises in a window of time."""
