-- One row per suite: its settings.
select unnest(from_json(getvariable('suite'), '{"n_campaigns": "integer", "is_independent": "boolean"}'))
