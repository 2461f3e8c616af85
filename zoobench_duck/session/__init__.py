"""Load a campaign's inputs into DuckDB, and cache its tables."""
