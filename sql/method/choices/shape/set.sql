-- Under a set scorer a choice is a set of labels, and is still one text, so that the method counts and ranks it
-- as any other. A set of one is that label, and a larger one is a sorted JSON list: ["Deer","Fox"].
create macro split_labels(choice) as
case when starts_with(choice, '["') then coalesce(try(choice::json::varchar[]), [choice]) else [choice] end;

create macro join_labels(labels) as
case when list_unique(labels) > 1 then to_json(list_sort(list_distinct(labels)))::varchar else list_min(labels) end;
