-- Under most scorers a choice is one label.
create macro split_labels(choice) as [choice];

create macro join_labels(labels) as labels[1];
