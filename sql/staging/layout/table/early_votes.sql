-- One row per vote id that was cast before launch. Always empty: a plain table does not record that.
select null::bigint as vote_id
where false
