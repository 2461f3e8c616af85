-- One row per column whose values the settings would publish, unless it is known not to be about people.
-- Its role is votes or targets for a keep or drop setting, with its position among those; else subgroup or stratum.
with candidates as (
    select
        unnest(from_json(getvariable('published_columns'), '[{
            "name": "varchar",
            "role": "varchar",
            "position": "integer",
            "is_frozen": "boolean",
            "spellings": "varchar[]"
        }]'), max_depth := 2)
)

-- A filter on boolean values alone, such as has_login = false, publishes no personal data.
select * from candidates
where
    spellings is null
    or not list_has_all(
        ['', 'true', 'false', 'yes', 'no', '0', '1'],
        list_transform(spellings, lambda listed_value: lower(listed_value))
    )
