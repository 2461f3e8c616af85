-- The share of blank or unrecognised answers above which each verdict on a run says so.
create macro get_max_unread_share() as 0.05;
