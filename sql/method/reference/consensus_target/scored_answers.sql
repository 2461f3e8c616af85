-- One row per answer of a run, scored against the consensus as against any target.

{% include "method/reference/direct_target/scored_answers.sql" %}
