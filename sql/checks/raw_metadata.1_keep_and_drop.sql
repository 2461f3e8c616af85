-- One row per keep or drop value of [targets] that seems mistyped, as for a file of targets.

{% include "checks/targets_from/listed/raw_targets.1_keep_and_drop.sql" %}
