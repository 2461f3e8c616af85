-- One row per retained vote, scored against the consensus as against any target.

{% include "method/reference/direct_target/scored_votes.view.sql" %}
