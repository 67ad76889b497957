"""A corpus's terms and keyphrases: the measures, stop lists and exports."""
