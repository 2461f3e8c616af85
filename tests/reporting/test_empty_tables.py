import pytest

import zoobench_duck

OPTIONAL_TABLES = [
    "class_accuracy",
    "confusion",
    "crowd_curve",
    "disputed_subjects",
    "majority_class",
    "sensitivity",
    "subgroup_scores",
    "subject_pluralities",
    "target_frequencies",
    "weighted_pluralities",
    "weighted_score",
]


@pytest.mark.parametrize(
    "prefix_toml",
    [
        "",
        'method = "leave_one_out"',
        'method = "consensus_target"\nmin_consensus = 0.5',
        '[scorer]\nname = "overlap"',
    ],
    ids=["direct_target", "leave_one_out", "consensus_target", "overlap"],
)
def test_empty_tables_lists_exactly_the_tables_that_have_no_rows(create_campaign, prefix_toml):
    votes = [
        ["subject_id", "volunteer", "choice"],
        [1, "p", "A"],
        [1, "q", "A"],
        [2, "p", "A"],
        [2, "q", "A"],
        [2, "r", "B"],
    ]
    directory = create_campaign(votes, {1: "A", 2: "B"}, prefix_toml=prefix_toml)
    connection = zoobench_duck.connect(directory, tables=OPTIONAL_TABLES)
    listed_tables = {name for (name,) in connection.execute("select name from empty_tables").fetchall()}
    empty_tables = {table for table in OPTIONAL_TABLES if not connection.execute(f"from {table}").fetchall()}
    assert listed_tables & set(OPTIONAL_TABLES) == empty_tables
