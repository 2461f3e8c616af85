-- One row per campaign: its [selection] settings.
select
    unnest(from_json(getvariable('selection'), '{
        "size": "bigint",
        "seed": "varchar",
        "strata": "varchar",
        "quota": "varchar",
        "named_quotas": [{"stratum": "varchar", "quota": "bigint"}],
        "min_votes": "bigint",
        "unique_plurality": "boolean",
        "max_excluded_share": "double",
        "waive_for_replacements": "varchar[]"
    }'))
