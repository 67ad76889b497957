"""A terminologist's decisions about a corpus's terms."""
