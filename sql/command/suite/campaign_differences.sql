-- One row per campaign, model and human baseline: the paired difference, as that campaign's comparison gives it.
select
    unnest(from_json(getvariable('campaign_differences'), '[{
        "campaign": "varchar",
        "n_subjects": "bigint",
        "name": "varchar",
        "versus": "varchar",
        "difference": "double",
        "standard_error": "double",
        "degrees_of_freedom": "double"
    }]'), max_depth := 2)
