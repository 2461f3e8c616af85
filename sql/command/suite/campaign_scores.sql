-- One row per campaign and model, human baseline or majority class, with its score in that campaign's comparison.
select
    unnest(from_json(getvariable('campaign_scores'), '[{
        "campaign": "varchar",
        "name": "varchar",
        "is_model": "boolean",
        "score": "double",
        "settings": "json"
    }]'), max_depth := 2)
