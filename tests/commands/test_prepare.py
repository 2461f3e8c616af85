import hashlib
import json
import random
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import openpyxl
import pytest

import zoobench_duck
from tests import exports, made_up
from tests.conftest import REPOSITORY_ROOT, query_column, query_rows, replace_in_file, run_cli, run_cli_expecting_error
from tests.exports import build_question, build_row, build_shortcut, build_survey
from tests.images import create_image
from tests.made_up import IMAGE_ERROR, read_rows, simulate_review, write_rows
from zoobench_duck.output.toml import format_toml


def run_prepare(pool, output_directory="frozen", *flags):
    """Run `prepare` on the directory `pool`, and return its stdout."""
    return run_cli("prepare", pool, "--out", output_directory, *flags).stdout


def read_cohort(output_directory="frozen"):
    return read_rows(Path(output_directory, "cohort.csv"))


def get_subject_ids(subjects):
    return {subject["subject_id"] for subject in subjects}


def read_top_level_files(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir() if path.is_file()}


class SyntheticPool(NamedTuple):
    directory: Path
    targets: dict[str, str]


@pytest.fixture
def infection_pool(tmp_path):
    directory = tmp_path / "pool"
    directory.mkdir()
    (directory / "campaign.toml").write_text(format_toml(made_up.INFECTION_INSPECTION, {}))
    return SyntheticPool(directory, targets=made_up.write_infection_inspection_pool(directory / "pool.csv"))


@pytest.mark.slow
def test_rejected_subjects_are_replaced_within_their_stratum(infection_pool):
    pool = infection_pool.directory
    assert "Awaiting review: 100 subjects" in run_prepare(pool)
    first_round_ids = get_subject_ids(read_cohort())
    simulate_review(pool / "review.csv", infection_pool.targets, rejected_count=5)
    assert "Awaiting review: 5 subjects" in run_prepare(pool)
    simulate_review(pool / "review.csv", infection_pool.targets)
    assert "Frozen" in run_prepare(pool)
    subjects_by_id = {subject["subject_id"]: subject for subject in read_cohort()}
    approved_subjects = [subject for subject in subjects_by_id.values() if subject["decision"] == "approve"]
    replacements = [subject for subject in approved_subjects if subject["round"] == "2"]
    assert len(get_subject_ids(approved_subjects) & first_round_ids) == 95
    assert len(replacements) == 5
    assert Counter(subject["stratum"] for subject in approved_subjects) == {"Sensitive": 50, "Resistant": 50}
    for replacement in replacements:
        rejected_subject = subjects_by_id[replacement["replaces"]]
        assert rejected_subject["stratum"] == replacement["stratum"]
        assert rejected_subject["reason"] == "simulated rejection"

    # max_excluded_share = 0.5 applies to the first round, and is waived for replacements.
    votes = [vote for vote in read_rows(pool / "pool.csv") if vote["classifier"] == "Zooniverse"]
    vote_counts = Counter(vote["subject_ids"] for vote in votes)
    error_counts = Counter(vote["subject_ids"] for vote in votes if vote["classification"] == IMAGE_ERROR)
    high_error_ids = {
        subject_id for subject_id, vote_count in vote_counts.items() if 2 * error_counts[subject_id] >= vote_count
    }
    assert high_error_ids & get_subject_ids(replacements)
    assert not high_error_ids & first_round_ids

    # The pool and the completed review sheet reproduce the same campaign in a single run.
    run_prepare(pool, "audit/frozen")
    assert read_top_level_files("audit/frozen") == read_top_level_files("frozen")


@pytest.mark.slow
def test_draw_is_independent_of_row_order_and_phenotype_votes(infection_pool):
    pool = infection_pool.directory
    run_prepare(pool)
    votes = read_rows(pool / "pool.csv")
    opposite_phenotypes = {"Sensitive": "Resistant", "Resistant": "Sensitive"}
    rng = random.Random(1)
    rng.shuffle(votes)
    for vote in rng.sample(votes, len(votes) // 2):
        vote["classification"] = opposite_phenotypes.get(vote["classification"], vote["classification"])
    header = list(votes[0])
    write_rows(pool / "pool.csv", [header, *(vote.values() for vote in votes)])
    first_review_path = (pool / "review.csv").rename("first-sheet.csv")
    run_prepare(pool, "flipped")
    assert read_cohort("flipped") == read_cohort()
    assert read_rows(pool / "review.csv") == read_rows(first_review_path)


@pytest.mark.slow
def test_bundled_campaigns_match_generator_output(tmp_path):
    made_up.generate_bundled_campaigns(tmp_path)
    total_bytes = 0
    for campaign_name in ("gravityspy", "infection-inspection"):
        for generated_path in filter(Path.is_file, (tmp_path / campaign_name).rglob("*")):
            committed_path = REPOSITORY_ROOT / "campaigns" / generated_path.relative_to(tmp_path)
            if generated_path.name != "baselines.json":
                assert generated_path.read_bytes() == committed_path.read_bytes(), generated_path.name
            total_bytes += committed_path.stat().st_size
        assert "SYNTHETIC" in run_cli("verify", REPOSITORY_ROOT / "campaigns" / campaign_name).stdout
    assert total_bytes < 1_500_000


def test_every_gravity_spy_plurality_is_one_declared_label(gravityspy_directory):
    pluralities = query_column(gravityspy_directory, "select choices from subject_pluralities")
    assert len(pluralities) == 100
    assert all(len(choices) == 1 and choices[0] in made_up.GLITCHES for choices in pluralities)
    assert zoobench_duck.load_baselines(gravityspy_directory)["unknown_choices"]["UNCATEGORIZEDGLITCH"] > 0


@pytest.mark.slow
def test_funnel_counts_each_eligibility_rule_at_its_boundary(create_campaign):
    votes = {"none": "X", "few": "AA", "tied": "AABB", "retired": "RRA", "half": "AAAXXX", "in": "AARXX"}
    suffix_toml = (
        "[labels]\nA = []\nB = []\n[selection]\nmin_votes = 3\nunique_plurality = true\nmax_excluded_share = 0.5"
    )
    pool = create_campaign(votes, dict.fromkeys(votes, "A"), votes_toml='exclude = ["X"]', suffix_toml=suffix_toml)
    stdout = run_prepare(pool)
    funnel = json.loads(Path("frozen/draw.json").read_text())["pools"][0]["funnel"]
    assert [step["n_removed"] for step in funnel] == [0, 1, 1, 2, 1]
    assert [step["n_left"] for step in funnel] == [6, 5, 4, 2, 1]
    assert get_subject_ids(read_cohort()) == {"in"}
    assert "fewer than 3 votes" in stdout


def create_pool(create_campaign, selection_toml, subject_count=30):
    """Create a pool in which two thirds of the subjects have the target A, and even ids have the site North."""
    targets = [["subject_id", "target", "site"]]
    for subject_id in range(subject_count):
        target = "B" if subject_id % 3 == 2 else "A"
        site = "North" if subject_id % 2 == 0 else "south"
        targets.append([subject_id, target, site])
    votes = dict.fromkeys(range(subject_count), "AAB")
    return create_campaign(votes, targets, suffix_toml=f"[selection]\n{selection_toml}")


@pytest.mark.slow
def test_draw_order_is_sha256_of_seed_and_subject_id(create_campaign):
    run_prepare(create_pool(create_campaign, "size = 5\nseed = 42"))
    subject_ids = [str(subject_id) for subject_id in range(30)]
    draw_order = sorted(subject_ids, key=lambda subject_id: hashlib.sha256(f"42:{subject_id}".encode()).digest())
    assert get_subject_ids(read_cohort()) == set(draw_order[:5])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("selection_toml", "expected_counts"),
    [
        ("size = 8\nstrata = 'target'", {"A": 4, "B": 4}),
        ("size = 10\nstrata = 'target'\nquota = 'proportional'", {"A": 7, "B": 3}),
        ("strata = 'site'\nquota = { north = 2, South = 5 }", {"North": 2, "south": 5}),
        ("size = 3\nstrata = 'plurality'", {"A": 3}),
    ],
)
def test_quota_sets_subject_count_per_stratum(create_campaign, selection_toml, expected_counts):
    run_prepare(create_pool(create_campaign, selection_toml))
    assert Counter(subject["stratum"] for subject in read_cohort()) == expected_counts


def test_quota_key_does_not_match_strata_that_differ_only_in_case(create_campaign):
    targets = [["subject_id", "target", "genotype"], [1, "A", "AA"], [2, "A", "aa"]]
    pool = create_campaign(
        {1: "A", 2: "A"}, targets, suffix_toml="[selection]\nstrata = 'genotype'\nquota = { Aa = 1 }"
    )
    assert '"Aa" needs 1 subjects and has 0 eligible' in run_cli_expecting_error("prepare", pool, "--out", "frozen")


def test_stratum_below_quota_is_an_error_with_counts(create_campaign):
    pool = create_pool(create_campaign, "size = 24\nstrata = 'target'")
    assert '"B" needs 12 subjects and has 10 eligible' in run_cli_expecting_error("prepare", pool, "--out", "frozen")
    assert not Path("frozen").exists()


@pytest.mark.slow
@pytest.mark.parametrize("is_blind", [True, False])
def test_review_supplies_targets_for_pool_without_targets(create_campaign, is_blind):
    subject_ids = ["-a", "=b", "3", "4"]
    pool = create_campaign(
        dict.fromkeys(subject_ids, "AAB"),
        None,
        suffix_toml=f"[selection]\nsubjects = 's.csv'\nblind = {str(is_blind).lower()}",
    )
    subject_rows = [
        ["subject_id", "locations"],
        [3, '{"0":"https://example.org/3.png"}'],
        [3, '{"0":"https://example.org/3.png"}'],
    ]
    write_rows(pool / "s.csv", subject_rows)
    run_prepare(pool)
    review_rows = read_rows(pool / "review.csv")
    header = list(review_rows[0])
    if is_blind:
        assert header == ["subject_id", "image", "decision", "target", "reason"]
    else:
        assert header == ["subject_id", "image", "stratum", "votes", "decision", "target", "reason"]
    assert {review["subject_id"]: review["image"] for review in review_rows} == {
        "'-a": "",
        "'=b": "",
        "3": "https://example.org/3.png",
        "4": "",
    }
    simulate_review(pool / "review.csv", dict.fromkeys(get_subject_ids(review_rows), "b"))
    run_prepare(pool)
    result = zoobench_duck.load_baselines("frozen")
    assert get_subject_ids(result["subjects"]) == set(subject_ids)
    assert result["baselines"]["average_volunteer"]["score"] == 1 / 3
    assert ("not blind" in run_cli("compute", "frozen").stdout) != is_blind


@pytest.mark.slow
def test_multiple_rounds_with_newer_export_and_manually_edited_sheet(create_campaign):
    pool = create_pool(create_campaign, "size = 4\nreview = 'review.csv'", subject_count=6)
    review_path = pool / "review.csv"
    run_prepare(pool)
    first_round_ids = get_subject_ids(read_cohort())
    first_approved_id, second_approved_id, pending_id, rejected_id = sorted(first_round_ids)
    edited_content = (
        "\ufeffMy notes\r\n"
        "Reason;Subject ID;Decision\r\n"
        f";{first_approved_id};Approved\r\n"
        f";{second_approved_id};approve\r\n"
        f";{pending_id};\r\n"
        f"blur;{rejected_id};REJECT"
    ).encode()
    review_path.write_bytes(edited_content)
    newer_pool = create_pool(create_campaign, "", subject_count=60)
    for file_name in ("votes.csv", "targets.csv"):
        shutil.copy(newer_pool / file_name, pool)
    run_prepare(pool)
    (second_round_id,) = get_subject_ids(read_cohort()) - first_round_ids
    assert review_path.read_bytes() == edited_content + f"\r\n;{second_round_id};\r\n".encode()
    replace_in_file(review_path, f";{second_round_id};", f";{second_round_id};reject")
    run_prepare(pool)
    third_round_subject = read_cohort()[-1]
    third_round_id = third_round_subject["subject_id"]
    assert third_round_subject["round"] == "3"
    assert third_round_subject["replaces"] == second_round_id
    for subject_id in (pending_id, third_round_id):
        replace_in_file(review_path, f";{subject_id};\r", f";{subject_id};approve\r")
    run_prepare(pool)
    frozen_ids = get_subject_ids(zoobench_duck.load_baselines("frozen")["subjects"])
    assert frozen_ids == {first_approved_id, second_approved_id, pending_id, third_round_id}
    assert len(json.loads(Path("frozen/draw.json").read_text())["pools"]) == 2
    replace_in_file(review_path, "REJECT", "approve")
    assert "has been replaced" in run_cli_expecting_error("prepare", pool, "--out", "frozen")


@pytest.mark.slow
def test_review_sheet_can_be_a_workbook(create_campaign):
    pool = create_pool(create_campaign, "size = 1\nreview = 'review.xlsx'")
    for decision in ("reject", "approve"):
        run_prepare(pool)
        workbook = openpyxl.load_workbook(pool / "review.xlsx")
        workbook.active.cell(row=workbook.active.max_row, column=3, value=decision)
        workbook.save(pool / "review.xlsx")
    assert "Frozen" in run_prepare(pool)
    assert [subject["decision"] for subject in read_cohort()] == ["reject", "approve"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("review_lines", "expected_message"),
    [
        ("0,maybe,", 'line 2: the decision "maybe" is unknown'),
        ("0,approve,\n0,reject,", "conflict"),
        ("0,approve,B", "has the target B here, but A in the pool"),
        ("99,approve,", "subject 99 was never drawn"),
        ("0,reject,", "needs 1 replacements and has 0 left"),
    ],
)
def test_invalid_review_sheet_is_rejected(create_campaign, review_lines, expected_message):
    pool = create_pool(create_campaign, "", subject_count=2)
    (pool / "review.csv").write_text(f"subject_id,decision,target\n{review_lines}\n")
    assert expected_message in run_cli_expecting_error("prepare", pool, "--out", "frozen")


@pytest.mark.slow
def test_frozen_export_is_self_contained_anonymized_and_scores_like_the_pool(create_campaign):
    rng = random.Random(3)
    annotation_lists = [
        [build_survey("A")],
        [build_survey("A")],
        [build_survey("B")],
        [build_survey("A", "B")],
        [build_survey(), build_shortcut("None")],
        [build_question(1)],
        [],
    ]
    rows = [
        build_row(
            rng.choice([*range(6), "1;77"]),
            *rng.choice(annotation_lists),
            build_question("I am login-a", "T4"),
            classification_id=index,
            user_name=rng.choice(["login-a", "login-b", "login-team", f"not-logged-in-{index % 9:020}"]),
            workflow_id=rng.choice([7] * 9 + [8]),
            gold_standard=rng.choice([""] * 9 + ["true"]),
            workflow_version=rng.choice(["12.10"] * 9 + ["12.1"]),
            metadata=json.dumps({"live_project": index % 11 > 0, "session": "login-x"}),
        )
        for index in range(600)
    ]
    votes_toml = (
        'workflow = 7\nshortcut = "T9"\nrepeats = "first"\nlive_only = true\n'
        'since = 2024-01-01\nversions.min = "12.2"\nexclude_volunteers = "t.txt"'
    )
    pool = create_campaign(
        rows + rows[:40], dict.fromkeys(range(6), "A"), votes_toml=votes_toml, suffix_toml="[selection]\nsize = 4"
    )
    (pool / "t.txt").write_text("login-team")
    run_prepare(pool)
    cohort_targets = [[subject_id, "A"] for subject_id in get_subject_ids(read_cohort())]
    write_rows(pool / "targets.csv", [["subject_id", "target"], *cohort_targets])
    pool_result = zoobench_duck.compute(pool)
    frozen_result = zoobench_duck.load_baselines("frozen")
    del pool_result["ledger"]["not_in_cohort"]
    for key in ("baselines", "subjects", "ledger", "n_volunteers"):
        assert frozen_result[key] == pool_result[key], key
    assert len(frozen_result["ledger"]) >= 9
    assert query_rows("frozen", "from sensitivity") == query_rows(pool, "from sensitivity")
    shutil.rmtree(pool)
    frozen_files = read_top_level_files("frozen")
    for file_name, content in frozen_files.items():
        for identifier in (b"login", b"logged", b"0123456789abcdef"):
            assert identifier not in content, file_name
    run_cli("compute", "frozen")
    assert read_top_level_files("frozen")["baselines.json"] == frozen_files["baselines.json"]
    assert exports.EXPORT_HEADER[0].encode() in frozen_files["classifications.csv"]


@pytest.mark.slow
def test_overwriting_a_frozen_campaign_requires_replace(create_campaign):
    pool = create_pool(create_campaign, "size = 30")
    run_prepare(pool)
    with Path("frozen/campaign.toml").open("a") as settings_file:
        settings_file.write('# My note.\n[[runs]]\nfile = "m.csv"\ndate = 2026-10-01\n')
    files_before = read_top_level_files("frozen")
    assert "unchanged" in run_prepare(pool)
    replace_in_file(pool / "votes.csv", "0,B", "0,A")
    assert "differs in draw.json, votes.csv" in run_cli_expecting_error("prepare", pool, "--out", "frozen")
    assert read_top_level_files("frozen") == files_before
    run_prepare(pool, "frozen", "--replace")
    run_cli("verify", "frozen")
    assert "My note" in Path("frozen/campaign.toml").read_text()
    replace_in_file(pool / "campaign.toml", "size = 30", "size = 30\nseed = 2")
    assert "was drawn with seed = 1, but [selection] now has seed = 2" in run_cli_expecting_error(
        "prepare", pool, "--out", "frozen"
    )
    other_pool = create_pool(create_campaign, "")
    assert "that prepare did not write" in run_cli_expecting_error("prepare", pool, "--out", other_pool)


@pytest.mark.slow
@pytest.mark.parametrize(
    "method_toml", ['method = "leave_one_out"', 'method = "consensus_target"\nmin_consensus = 0.6']
)
def test_pool_without_independent_targets_is_frozen(create_campaign, method_toml):
    pool = create_campaign(
        {1: "AAB", 2: "BB", 3: "X"},
        None,
        prefix_toml=method_toml,
        votes_toml='exclude = ["X"]',
        suffix_toml="[selection]\nsize = 2",
    )
    run_prepare(pool)
    assert get_subject_ids(zoobench_duck.compute("frozen")["subjects"]) == {"1", "2"}


@pytest.mark.slow
def test_filter_column_values_not_named_by_the_filter_are_redacted(create_campaign):
    rows = [["subject_id", "choice", "site"], [1, "A", "login-home"], [1, "B", "Lab"]]
    run_prepare(create_campaign(rows, {1: "A"}, votes_toml='drop.site = "lab"', suffix_toml="[selection]"))
    assert [vote["site"] for vote in read_rows(Path("frozen/votes.csv"))] == ["(other)", "Lab"]


@pytest.mark.slow
def test_cohort_that_would_score_differently_is_not_frozen(create_campaign):
    rows = [["subject_id", "choice", "vote_id"], [1, "A", "first"], [1, "B", "test"]]
    pool = create_campaign(rows, {1: "A"}, votes_toml='drop.vote_id = "test"', suffix_toml="[selection]")
    assert "vote counts would differ from those in the pool" in run_cli_expecting_error(
        "prepare", pool, "--out", "frozen"
    )


@pytest.mark.slow
def test_frozen_campaign_preserves_image_files_and_added_provenance(create_campaign):
    images = {"p.png": create_image(1), "images/p.png": create_image(2)}
    targets = [["subject_id", "target", "image"], [0, "A", "p.png"], [1, "A", "images/p.png"]]
    pool = create_campaign({0: "A", 1: "A"}, targets, suffix_toml="[selection]")
    (pool / "images").mkdir()
    for image_path, content in images.items():
        (pool / image_path).write_bytes(content)
    run_prepare(pool)
    frozen_image_paths = [subject["image"] for subject in read_rows(Path("frozen/targets.csv"))]
    assert {image_path: Path("frozen", image_path).read_bytes() for image_path in frozen_image_paths} == images
    replace_in_file(Path("frozen/campaign.toml"), "[targets]", '[targets]\nsource = "Our lab"')
    assert "unchanged" in run_prepare(pool)
    assert "is an input or a result" in run_cli_expecting_error("query", pool, "select 1", "-o", pool / "review.csv")


def build_question_row(subject_id, task_label, *other_annotations, answer="A", **cells):
    return build_row(subject_id, {"task": "T1", "task_label": task_label, "value": answer}, *other_annotations, **cells)


@pytest.mark.slow
def test_frozen_export_preserves_fields_that_screening_reads(create_campaign):
    """Only subject 1 is drawn, and none of its rows has the task label "Which one?", which `questions` lists."""
    rows = [
        build_question_row(1, "Which?"),
        build_question_row(1, "Which?", answer="B", metadata='{"live_project":false}'),
        build_question_row(1, "Which?", {"task": "T9", "task_label": "Which?", "value": ["Bad"]}),
        build_question_row(1, "Something else?", answer="B"),
        build_question_row(2, "Which one?"),
    ]
    votes_toml = 'shortcut = "T9"\nquestions = ["Which?", "Which one?"]\nlive_only = false'
    pool = create_campaign(rows, {1: "A", 2: "A"}, votes_toml=votes_toml, suffix_toml="[selection]\nmin_votes = 2")
    run_prepare(pool)
    replace_in_file(pool / "targets.csv", "2,A\n", "")
    assert zoobench_duck.compute("frozen")["subjects"] == zoobench_duck.compute(pool)["subjects"]
    assert zoobench_duck.compute("frozen")["ledger"] == {"filtered": 1, "retained": 3}
    assert query_rows("frozen", "from sensitivity") == query_rows(pool, "from sensitivity")
    assert "without_before_launch" in query_column("frozen", "select variant from sensitivity")


@pytest.mark.slow
def test_choice_that_is_a_target_only_outside_the_cohort_is_retained(create_campaign):
    pool = create_campaign({1: ["A", "NA"], 2: ["NA"]}, {1: "A", 2: "NA"}, suffix_toml="[selection]\nmin_votes = 2")
    run_prepare(pool)
    assert zoobench_duck.compute("frozen")["ledger"] == {"retained": 2}


@pytest.mark.slow
def test_repeats_setting_is_required_and_frozen_if_repeat_votes_change_scores(create_campaign):
    repeat_vote = build_row(1, "B", user_name="login-z")
    pool = create_campaign(
        [build_row(1, "A"), repeat_vote, repeat_vote, repeat_vote], {1: "A"}, suffix_toml="[selection]"
    )
    assert f"{pool / 'campaign.toml'}: repeat votes" in run_cli_expecting_error("prepare", pool, "--out", "frozen")
    replace_in_file(pool / "campaign.toml", "[votes]", '[votes]\nrepeats = "keep"')
    run_prepare(pool)
    # The first release omitted `repeats`, and the campaigns that it froze must still load.
    replace_in_file(Path("frozen/campaign.toml"), 'repeats = "keep"\n', "")
    run_cli("verify", "frozen")
    assert "unchanged" in run_prepare(pool)


@pytest.mark.slow
def test_labels_distinct_in_the_pool_stay_distinct_when_frozen(create_campaign):
    votes = {1: ["Sp.", "Sp.", "Fox"], 2: ["Fox", "Fox"], 3: ["Sp"]}
    run_prepare(create_campaign(votes, {1: "Sp", 2: "Fox", 3: "Sp."}, suffix_toml="[selection]\nmin_votes = 2"))
    assert [subject["score"] for subject in zoobench_duck.compute("frozen")["subjects"]] == [0, 1]


@pytest.mark.slow
def test_a_corrected_target_changes_the_strata_counts_but_not_the_draw(create_campaign):
    targets = {"a": "cat", "b": "cat", "c": "dog", "d": "dog"}
    votes = {subject: [target] for subject, target in targets.items()}
    pool = create_campaign(votes, targets, suffix_toml='[selection]\nsize = 4\nstrata = "target"')
    assert "At the draw" not in run_cli("prepare", pool, "--out", "frozen").stdout
    assert "changed_strata" not in Path("frozen/draw.json").read_text()
    replace_in_file(pool / "targets.csv", "a,cat", "a,dog")
    text = " ".join(run_cli("prepare", pool, "--out", "frozen", "--replace").stdout.split())
    assert "Subjects Approved Rejected At the draw cat 1 0 0 2 dog 3 0 0 2" in text
    note = run_cli("report", "frozen", "--format", "md").stdout
    assert "so “cat” has 1 subject and not 2; “dog” has 3 subjects and not 2." in note
