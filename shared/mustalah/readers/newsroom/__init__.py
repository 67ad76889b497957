"""What agencies, WordPress and social networks export, as records with the usual field names."""
