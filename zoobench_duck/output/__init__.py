"""Format results as text, tables and pages. Nothing here uses DuckDB."""
