"""Read, compare and replace stored results. Nothing here uses DuckDB."""
