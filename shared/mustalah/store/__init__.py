"""Everything that lasts, in one DuckDB file. All the SQL is here."""
