-- One row per keep or drop setting of [votes] whose column identifies people, whatever its name.
-- It does if it has three values or more, and any of these holds:
-- most volunteers have a value that nobody else has, as with a second login, an address or a session;
-- most of its values are logins, as with the reviewer of each vote;
-- there are no volunteer ids, and subjects and values have several rows each but nearly never two together.
{% if vote_filters %}
with column_counts as (
    select
        position,
        count(distinct only_person_key) as n_identified_volunteers,
        count(*) as n_values,
        count(*) filter (
            where
                regexp_matches(cell, '\pL')
                and lower(normalize_id(cell)) in (select raw_logins.person from raw_logins)
        ) as n_logins,
        sum(n_rows) as n_rows,
        sum(n_subjects) as n_subject_values
    from raw_filter_cells
    where normalize_cell(cell) is not null
    group by position
)

select
    'campaign' as file,
    null as cell,
    describe_personal_column(published.name) as problem
from column_counts
inner join raw_published_columns as published
    on column_counts.position = published.position and published.role = 'votes'
where
    not published.is_frozen  -- its pool was checked, on a larger sample of volunteers
    and column_counts.n_values >= 3
    and (
        column_counts.n_identified_volunteers
        > greatest(2, (select count(distinct raw_logins.person_key) from raw_logins) / 2)
        or column_counts.n_logins > column_counts.n_values / 2
        or (
            column_counts.n_subject_values >= 0.95 * column_counts.n_rows
            and column_counts.n_rows >= 2 * greatest(column_counts.n_values, (select count(*) from raw_subjects))
        )
    )
{% endif %}
