-- One row per subject drawn so far, as the runner passes them from one round to the next.
select
    unnest(from_json(getvariable('previous_draws'), '[{
        "subject_id": "varchar",
        "stratum": "varchar",
        "round": "integer",
        "replaces": "varchar",
        "decision": "varchar",
        "target": "varchar",
        "reason": "varchar"
    }]'), max_depth := 2)
