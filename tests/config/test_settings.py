import pytest

from tests.conftest import run_cli_expecting_error


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"votes_toml": "exlude = []"}, 'line 4: votes.exlude: this setting is unknown. Did you mean "exclude"?'),
        ({"suffix_toml": "[[runs]]\nfile = 'x'\ncolumns = { anser = 'a' }"}, 'Did you mean "answer"?'),
        ({"suffix_toml": "[selection]\nsized = 1"}, 'Did you mean "size"?'),
        ({"prefix_toml": "titel = 'x'"}, 'Did you mean "title"?'),
        ({"prefix_toml": "title = x"}, "line 1"),
        ({"votes_toml": "repeats = 'last'"}, "votes.repeats: 'last' is invalid. Write one of: first, keep"),
        ({"targets_toml": "method = 'leave_one_out'"}, "belongs at the top"),
        ({"targets_toml": "keep = { Username = ['x'] }"}, "would publish the logins"),
        (
            {"votes_toml": "columns.volunteer = 'who'", "suffix_toml": "[selection]\nstrata = 'who'"},
            "would publish the logins",
        ),
        (
            {"votes_toml": "task = 'T1'\nversions = { min = 12.10 }"},
            "versions.min: the value must be a string, so put it in quotes",
        ),
        (
            {"votes_toml": "task = 'T1'\nversions = { max = '12' }"},
            'max must be two numbers in quotes, such as "12.10", got "12"',
        ),
        ({"suffix_toml": "[selection]\nquota = { A = 1 }"}, "named quotas require strata"),
        ({"suffix_toml": "[selection]\nsize = 3\nstrata = 'target'\nquota = { A = 1 }"}, "sum to size = 3, got 1"),
        ({"votes_toml": "task = 'T1'\nsince = '05/03/2024'"}, "Write it as 2024-03-05"),
        ({"votes_toml": "workflow = 7"}, "workflow applies only to a raw export"),
        ({"votes_toml": "drop = { volunteer = ['x'] }"}, "would publish the logins"),
        ({"votes_toml": "columns.volunteer = 'who'"}, 'no column is named "who"'),
        ({"votes_toml": "exclude_volunteers = 'team.txt'"}, "team.txt: no such file"),
        ({"prefix_toml": "min_consensus = 0.8"}, "require each other"),
    ],
)
def test_invalid_settings_are_rejected(create_campaign, settings, expected_message):
    assert expected_message in run_cli_expecting_error("compute", create_campaign({1: ["A"]}, {1: "A"}, **settings))
