"""A corpus as its users see it: the questions, and the changes that they can make."""
