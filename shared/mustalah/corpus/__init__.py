"""The store, and what it answers about a whole corpus: terms, trends and concordances."""
