-- One row per run, with its keep and drop settings. Their values could name a person, so they are not stored.
select
    unnest(from_json(getvariable('raw_run_filters'), '[{
        "file_no": "integer",
        "filters": [{"name": "varchar", "is_keep": "boolean", "spellings": "varchar[]"}]
    }]'), max_depth := 2)
