"""Convert input files to sources that DuckDB can scan. Nothing here calls the runner."""
