"""Training the model that finds boilerplate."""
