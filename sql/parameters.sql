-- One row per campaign, so one row: the settings of campaign.toml that the SQL reads.
-- The runner binds them as one JSON value, so that they stay data.
select
    unnest(from_json(getvariable('parameters'), '{
        "campaign": "varchar",
        "title": "varchar",
        "is_synthetic": "boolean",
        "source": "varchar",
        "notes": "varchar",
        "method": "varchar",
        "has_targets": "boolean",
        "has_independent_targets": "boolean",
        "repeats": "varchar",
        "min_consensus": "double",
        "scorer": "varchar",
        "scale": "varchar[]",
        "is_equality": "boolean",
        "gives_fractions": "boolean",
        "is_export": "boolean",
        "is_resaved": "boolean",
        "workflow": "bigint",
        "task": "varchar",
        "shortcuts": "varchar[]",
        "ignored_shortcuts": "varchar[]",
        "questions": "varchar[]",
        "exclusions": "varchar[]",
        "min_version": "varchar",
        "max_version": "varchar",
        "since": "timestamp",
        "until": "timestamp",
        "needs_shared_label": "boolean",
        "needs_votes": "boolean",
        "labels": [{"label": "varchar", "spellings": "varchar[]"}]
    }'))
