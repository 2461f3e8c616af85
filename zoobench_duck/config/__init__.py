"""Find, parse and validate settings. Nothing here uses DuckDB."""
