-- One row per run, with its file's hash, its date, its settings and how its answers are read.
select
    unnest(from_json(getvariable('runs'), '[{
        "name": "varchar",
        "file": "varchar",
        "sha256": "varchar",
        "file_no": "integer",
        "is_inspect_log": "boolean",
        "asks_for_letter": "boolean",
        "is_trial": "boolean",
        "reads_answer_column": "boolean",
        "has_response_column": "boolean",
        "extract": "varchar",
        "has_log_extract_pattern": "boolean",
        "has_filters": "boolean",
        "missing": "varchar",
        "date": "date",
        "settings": "json"
    }]'), max_depth := 2)
