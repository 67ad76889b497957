"""The evidence about each candidate: a little for all of them, then much more for each document's shortlist."""
