-- One row per published column whose name indicates that it holds people's names.
select
    'campaign' as file,
    null as cell,
    describe_personal_column(name) as problem
from raw_published_columns
where is_personal_name(name)
