"""End-to-end tests of the within, same_set and overlap scorers, from input cells to results."""

import json
import random
import re
from pathlib import Path
from statistics import mean

import pytest

import zoobench_duck
from tests import exports, reference
from tests.conftest import (
    REPOSITORY_ROOT,
    approx_exact,
    compute_scores,
    query_column,
    query_rows,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
    run_duckdb_shell,
)
from tests.exports import build_question, build_row, build_survey
from tests.made_up import read_rows, write_rows
from tests.real_data import DATA_DIRECTORY
from zoobench_duck.config import scorers

WITHIN_TOML = '[scorer]\nname = "within"\nscale = ["a", "b", "c", "e"]'
SAME_SET_TOML = '[scorer]\nname = "same_set"\nseparator = ";"'
OVERLAP_TOML = '[scorer]\nname = "overlap"\nseparator = ";"'
SCORERS = {
    "within": (WITHIN_TOML, reference.score_within),
    "same_set": (SAME_SET_TOML, reference.score_exact),
    "overlap": (OVERLAP_TOML, reference.score_overlap),
}


def format_random_cell(rng, choice):
    """Return `choice` as a cell. A set gets a random order, a random syntax and possibly a duplicate label."""
    if isinstance(choice, str):
        return choice
    labels = [*sorted(choice), min(choice)][: rng.randint(len(choice), 5)]
    rng.shuffle(labels)
    set_literal = "{" + ", ".join(map(repr, labels)) + "}"
    return rng.choice([json.dumps(labels), str(labels), str(tuple(labels)), set_literal, "; ".join(labels)])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scorer_name", SCORERS)
def test_random_campaigns_match_the_reference(create_campaign, scorer_name, seed):
    rng = random.Random(seed)
    scorer_toml, scorer = SCORERS[scorer_name]

    def sample_choice():
        return rng.choice("ABCDE") if scorer_name == "within" else frozenset(rng.choices("ABC", k=rng.randint(1, 3)))

    targets = {subject: sample_choice() for subject in range(30)}
    answers = {subject: sample_choice() for subject in targets}
    rows = [
        (subject, volunteer, targets[subject] if rng.random() < volunteer / 7 else sample_choice())
        for subject in targets
        for volunteer in rng.sample(range(1, 8), rng.randint(2, 7))
    ]
    votes = reference.group_choices_by_subject(rows)
    vote_table = [["subject_id", "volunteer", "choice"]]
    vote_table += [[subject, volunteer, format_random_cell(rng, choice)] for subject, volunteer, choice in rows]
    target_cells = {subject: format_random_cell(rng, target) for subject, target in targets.items()}
    answer_cells = {subject: format_random_cell(rng, answer) for subject, answer in answers.items()}
    directory = create_campaign(vote_table, target_cells, suffix_toml=scorer_toml, runs={"m": answer_cells})

    scores = compute_scores(directory)
    assert scores == approx_exact(reference.compute_baselines(votes, targets, scorer))
    variance = reference.compute_volunteer_variance(rows, targets, scorer)
    assert query_rows(directory, "select x, j from volunteer_variance") == [
        approx_exact({"x": variance.x, "j": variance.j})
    ]
    model_scores = [scorer(answers[subject], targets[subject]) for subject in targets]
    (model,) = json.loads(run_cli("compare", directory, "--json").stdout)["models"]
    assert model["score"] == approx_exact(float(mean(model_scores)))
    has_padded_t_interval = model["low"] == pytest.approx(reference.compute_padded_t_interval(model_scores).low)
    assert has_padded_t_interval == (scorer_name == "overlap")
    class_average_sql = "select sum(score * n_subjects) / 30 from class_accuracy group by scorer order by scorer"
    assert query_column(directory, class_average_sql) == approx_exact(
        [scores.average_volunteer, model["score"], scores.volunteer_plurality]
    )
    expected_curve = []
    if scorer_name == "same_set":
        expected_curve = [float(reference.compute_crowd_score(votes, targets, size)) for size in range(1, 8)]
    assert query_column(directory, "select score from crowd_curve") == approx_exact(expected_curve)

    leave_one_out_directory = create_campaign(
        vote_table, None, prefix_toml='method = "leave_one_out"', suffix_toml=scorer_toml, runs={"m": answer_cells}
    )
    volunteer_agreement = mean(reference.compute_agreement(choices, scorer=scorer) for choices in votes.values())
    model_agreement = mean(
        reference.compute_agreement(choices, answers[subject], scorer=scorer) for subject, choices in votes.items()
    )
    assert query_column(leave_one_out_directory, "select score from comparison order by name") == approx_exact(
        [float(volunteer_agreement), float(model_agreement)]
    )


def test_the_permutation_reference_of_sets(create_campaign):
    for scorer_toml, expected_score in ((SAME_SET_TOML, 1 / 2), (OVERLAP_TOML, 3 / 4)):
        directory = create_campaign({1: "a", 2: "a"}, {1: "a", 2: "a;b"}, suffix_toml=scorer_toml)
        assert compute_scores(directory).permutation_reference == expected_score


def test_sets_in_an_export_with_an_excluded_choice_and_gold_targets(create_campaign):
    rows = [
        build_row(1, build_survey("FOX", "DEER"), gold_standard="true"),
        build_row(1, build_survey("DEER", "FOX", "FOX")),
        build_row(1, build_survey("FOX", "HUMAN")),
        build_row(1, build_survey("HUMAN")),
        build_row(1, build_survey()),
    ]
    directory = create_campaign(
        rows, None, votes_toml='exclude = "Human"', targets_toml="gold_standard = true", suffix_toml=OVERLAP_TOML
    )
    result = zoobench_duck.compute(directory)
    assert (compute_scores(result).average_volunteer, result["subjects"][0]["target"]) == (0.75, '["DEER","FOX"]')
    assert result["ledger"] == {"gold_standard": 1, "no_answer": 1, "excluded": 1, "retained": 2}


def test_the_separator_hint_fixes_comma_separated_model_answers(create_campaign):
    rows = [build_row(1, build_survey("Deer", "Fox")), build_row(2, build_survey("Fox"))]
    runs = {"m": {1: "Fox, Deer", 2: "Fox"}}
    directory = create_campaign(
        rows, {1: '["Deer", "Fox"]', 2: "Fox"}, suffix_toml='[scorer]\nname = "same_set"', runs=runs
    )
    run_cli("compute", directory)
    hint_match = re.search(r'set (separator = ".") under', " ".join(run_cli("compare", directory).stdout.split()))
    replace_in_file(directory / "campaign.toml", "[scorer]", f"[scorer]\n{hint_match[1]}")
    run_cli("compute", directory)
    assert zoobench_duck.compare(directory)["models"][0]["score"] == 1


def test_a_multiple_choice_question_accepts_labels_or_indexes(create_campaign):
    rows = [
        build_row(1, build_question(["Spiral", "Barred"])),
        build_row(1, build_question([1, 0])),
        build_row(1, build_question([0])),
        build_row(1, build_question([0, 7])),
    ]
    directory = create_campaign(
        rows, {1: "barred;spiral"}, suffix_toml=f'{OVERLAP_TOML}\n[labels]\nSpiral = ["0"]\nBarred = ["1"]'
    )
    result = zoobench_duck.compute(directory)
    assert (compute_scores(result).average_volunteer, result["ledger"]) == (
        approx_exact(2.5 / 3),
        {"unreadable": 1, "retained": 3},
    )


def test_rows_that_share_a_vote_id_are_one_set(create_campaign):
    rows = [["vote_id", "subject_id", "choice"], [1, 1, "Fox"], [1, 1, "Deer"], [1, 1, "X"], [2, 1, "Fox"]]
    result = zoobench_duck.compute(
        create_campaign(rows, {1: "Deer;Fox"}, votes_toml='exclude = "X"', suffix_toml=OVERLAP_TOML)
    )
    assert (compute_scores(result).average_volunteer, result["n_votes"]) == (0.75, 2)


@pytest.mark.parametrize(
    ("votes", "targets", "scorer_toml", "expected_message"),
    [
        ({1: ["A;B", "A"]}, {1: "A"}, '[scorer]\nname = "overlap"', 'set separator = ";"'),
        ({1: ["A,B", "A", "B"]}, {1: "A"}, OVERLAP_TOML, 'set separator = ","'),
        ({1: ["A, B", "B, A"]}, {1: "A, B"}, OVERLAP_TOML, 'set separator = ","'),
        (
            [["subject_id", "volunteer", "choice"], [1, "p", "A"], [1, "p", "B"]],
            {1: "A;B"},
            OVERLAP_TOML,
            "parts of one set",
        ),
        ({1: ['["A","B"]', '["B","A"]']}, {1: '["A","B"]'}, "", 'choose name = "same_set"'),
        ({1: "A"}, {1: "[]"}, OVERLAP_TOML, "blank target"),
        ({1: "12"}, {1: "1"}, WITHIN_TOML, "is on the scale"),
        ({1: "a"}, {1: "a"}, '[scorer]\nname = "within"\nscale = ["a", "A", "c", "e"]', "twice"),
        ({1: "a"}, {1: "a"}, WITHIN_TOML + "\n[labels]\na = []", '[scorer] scale has "b", which is not in [labels]'),
        (
            {1: "a"},
            {1: "a"},
            '[scorer]\nname = "within"',
            'distinct labels in order, as in scale = ["1", "2", "3"], got []',
        ),
        ({1: "a"}, {1: "a"}, "[scorer]\nsteps = 2", "scale and steps do not apply to exact"),
        ({1: "a"}, {1: "a"}, '[scorer]\nname = "near"', 'exact, within, same_set, overlap, got "near"'),
    ],
)
def test_invalid_scorer_settings_are_rejected(create_campaign, votes, targets, scorer_toml, expected_message):
    assert expected_message in run_cli_expecting_error(
        "compute", create_campaign(votes, targets, suffix_toml=scorer_toml)
    )


def test_the_scorer_is_in_the_fingerprint_and_in_every_output(create_campaign):
    directory = create_campaign(
        {1: "ab?", 2: "ec'"},
        {1: "a", 2: "e"},
        suffix_toml='[scorer]\nname = "within"\nscale = ["a", "b", "c", "e", "\'"]',
        runs={"m": {1: "b", 2: "a"}},
    )
    outputs = [run_cli(command, directory).stdout for command in ("compute", "compare")]
    for name in ("page.html", "note.md"):
        run_cli("report", directory, "-o", name)
        outputs.append(Path(name).read_text(encoding="utf-8"))
    for text in (" ".join(output.split()) for output in outputs):
        assert "at most 1 step from it on the scale a, b, c, e" in text
        assert "near nothing but themselves: ?" in text
    average_sql = "select avg(score) as score from scored_votes"
    assert run_duckdb_shell(average_sql, "-readonly", directory / "campaign.duckdb") == [{"score": 5 / 6}]
    assert run_duckdb_shell(run_cli("sql", directory).stdout) == query_rows(directory, "from baselines")
    replace_in_file(directory / "campaign.toml", "[scorer]", "[scorer]\nsteps = 2")
    assert "scorer.steps was unset and is now 2" in run_cli_expecting_error("verify", directory)
    default_result = zoobench_duck.compute(create_campaign({1: "a"}, {1: "a"}))
    explicit_result = zoobench_duck.compute(create_campaign({1: "a"}, {1: "a"}, suffix_toml='[scorer]\nname = "exact"'))
    assert default_result["fingerprint"] == explicit_result["fingerprint"]


def test_sets_are_reviewed_and_frozen(create_campaign):
    votes = {1: ["A;B;X", "B;A", "A"], 2: ["C"]}
    pool_directory = create_campaign(
        votes, None, votes_toml='exclude = "X"', suffix_toml=f"{OVERLAP_TOML}\n[selection]\nunique_plurality = true"
    )
    run_cli("prepare", pool_directory, "--out", "frozen")
    write_rows(
        pool_directory / "review.csv",
        [["subject_id", "decision", "target"], [1, "approve", "B; A"], [2, "approve", "C;A"]],
    )
    run_cli("prepare", pool_directory, "--out", "frozen")
    scores = compute_scores(zoobench_duck.load_baselines("frozen"))
    assert scores.average_volunteer == approx_exact(2 / 3)
    assert scores.volunteer_plurality == approx_exact(3 / 4)


def test_init_suggests_a_set_scorer(create_campaign):
    write_rows(Path("votes.csv"), [["subject_id", "choice"], [1, '["A", "B"]'], [1, "A"]])
    write_rows(Path("targets.csv"), [["subject_id", "target"], [1, '["A"]']])
    assert (
        "same_set or overlap" in run_cli("init", "suggested", "--votes", "votes.csv", "--targets", "targets.csv").stdout
    )
    replace_in_file(Path("suggested/campaign.toml"), "# [scorer]\n# name", "[scorer]\nname")
    run_cli("init", "explicit", "--votes", "votes.csv", "--targets", "targets.csv", "--scorer", "overlap")
    assert compute_scores("suggested").average_volunteer == 0.5
    assert compute_scores("explicit").average_volunteer == 0.75


def test_documented_steps_add_a_working_scorer(create_campaign, patch_sql, monkeypatch):
    instructions = (
        (REPOSITORY_ROOT / "docs/contributing.md").read_text(encoding="utf-8").partition("## Adding a scorer")[2]
    )
    sql = re.search(r"```sql\n(.*?)```", instructions, re.S)[1]
    scorer_expression = re.search(r"```python\n(.*?)```", instructions, re.S)[1]
    scorer = eval(scorer_expression, vars(scorers))
    monkeypatch.setitem(scorers.SCORERS, scorer.name, scorer)
    patch_sql(re.search(r"`sql/(method/scorer/\w+.sql)`", instructions)[1], sql)
    votes = {1: ["Vulpes vulpes", "Vulpes lagopus"], 2: ["Lepus timidus", "Vulpes vulpes"]}
    targets = {1: "Vulpes vulpes", 2: "Lepus timidus"}
    directory = create_campaign(
        votes, targets, suffix_toml=f'[scorer]\nname = "{scorer.name}"', runs={"m": {1: "Vulpes lagopus", 2: ""}}
    )
    assert compute_scores(directory) == (0.625, 0.625, 0.5)
    assert query_column(directory, "select score from model_scores") == [0.25]
    assert scorer.rule in " ".join(run_cli("compare", directory).stdout.split())


def test_bashthebug_essential_agreement(create_real_campaign):
    directory = create_real_campaign("bashthebug")
    replace_in_file(
        directory / "campaign.toml", "[[runs]]", f'[scorer]\nname = "within"\nscale = {list(range(1, 10))}\n[[runs]]'
    )
    assert compute_scores(directory) == pytest.approx((0.819501266, 0.872764020, 0.413069876), abs=1e-9)
    assert query_column(directory, "select score from pooled_score") == pytest.approx([0.833212089], abs=1e-9)
    assert query_rows(directory, "select score, n_excluded from model_scores") == [
        pytest.approx({"score": 0.845169873, "n_excluded": 568}, abs=1e-9)
    ]


def test_michigan_multi_species_votes_match_the_reference(create_real_campaign):
    votes, gold_votes = {}, {}
    for export_row in read_rows(DATA_DIRECTORY / "exports/michigan.csv"):
        if species := frozenset(exports.parse_survey_choices(export_row["annotations"], "T3")):
            destination = gold_votes if export_row["gold_standard"] else votes
            destination.setdefault(export_row["subject_ids"], []).append(species)
    directory = create_real_campaign("michigan")
    replace_in_file(directory / "campaign.toml", "'drop'\nfile", "'drop'\ngold_standard = true\n# file")
    replace_in_file(directory / "campaign.toml", "[votes]", f"{OVERLAP_TOML}\n[votes]\nrepeats = 'keep'")
    targets = {subject: choices[0] for subject, choices in gold_votes.items() if subject in votes}
    assert compute_scores(directory) == approx_exact(
        reference.compute_baselines(votes, targets, reference.score_overlap)
    )

    # With each subject's first vote as its target, the vote for two species is scored too.
    targets = {subject: choices[0] for subject, choices in votes.items()}
    assert max(map(len, targets.values())) == 2
    target_rows = [[subject, ";".join(species)] for subject, species in targets.items()]
    write_rows(directory / "first_votes.csv", [["subject_id", "target"], *target_rows])
    replace_in_file(directory / "campaign.toml", "gold_standard = true", "file = 'first_votes.csv'")
    result = zoobench_duck.compute(directory)
    expected_scores = {
        subject: mean(reference.score_overlap(choice, targets[subject]) for choice in choices)
        for subject, choices in votes.items()
    }
    assert {subject["subject_id"]: subject["score"] for subject in result["subjects"]} == approx_exact(expected_scores)
    assert "several_choices" not in result["ledger"]


@pytest.mark.slow
@pytest.mark.parametrize("step", ["med", "meduim", "medium size"])
def test_a_target_that_is_spelt_like_an_unused_step_is_an_error(create_campaign, step):
    votes, targets = {1: ["low", "medium"], 2: ["high"]}, {1: "medium", 2: "high"}
    scorer_toml = f'[scorer]\nname = "within"\nscale = ["low", "{step}", "high"]'
    message = run_cli_expecting_error("compute", create_campaign(votes, targets, suffix_toml=scorer_toml))
    assert f'the target "medium" is not on the scale, and nothing uses the step "{step}"' in message
    corrected_directory = create_campaign(votes, targets, suffix_toml=scorer_toml.replace(step, "medium"))
    assert compute_scores(corrected_directory).average_volunteer == 1
    labels_toml = f'[labels]\nlow = []\nmedium = []\nhigh = []\n"{step}" = []'
    declared_directory = create_campaign(votes, targets, suffix_toml=f"{scorer_toml}\n{labels_toml}")
    assert compute_scores(declared_directory).average_volunteer == 0.75
