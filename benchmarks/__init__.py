"""Accuracy and speed, beside the peers: `make bench`."""
