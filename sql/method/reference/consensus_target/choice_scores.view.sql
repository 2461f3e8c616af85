-- One row per scored subject and choice, scored against the consensus as against any target.

{% include "method/reference/direct_target/choice_scores.view.sql" %}
