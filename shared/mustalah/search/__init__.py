"""Finding documents by a query, and a term in its contexts."""
