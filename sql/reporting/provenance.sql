-- One row per campaign: the fingerprint of the inputs behind these tables, and the tools that made them.
select
    unnest(from_json(getvariable('provenance'), '{
        "fingerprint": "varchar",
        "zoobench_duck": "varchar",
        "duckdb": "varchar",
        "sql": "varchar"
    }'))
