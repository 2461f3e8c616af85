import pytest

import zoobench_duck
from tests.conftest import BaselineScores, approx_exact, compute_scores, query_column, run_cli_expecting_error
from tests.exports import build_row, build_survey


@pytest.mark.slow
@pytest.mark.parametrize(
    ("vote", "target"),
    [
        (" Koi Fish\t\u00a0", "Koi Fish"),
        ("koi_fish", "KOI FISH"),
        ("\uff21\uff0b", "a+"),  # full-width
        ("\uff13\uff0e\uff10", "3"),
        ("Cafe\u0301", "Caf\u00e9"),
        ("![r.png](https://example.org/r.png) Round ", "Round"),
        ("![only](https://example.org/r.png)", "![only](https://example.org/r.png)"),
        ("3", "3.0"),
        ("NA", "NA"),
        ("None", "None"),
        ("null", "null"),
        ("Yes", "Yes"),
        ("007", "007"),
    ],
)
def test_equivalent_spellings_normalize_to_one_label(create_campaign, vote, target):
    assert compute_scores(create_campaign({1: [vote, "other"]}, {1: target})).average_volunteer == 0.5


def test_declared_labels_may_differ_only_in_character_width(create_campaign):
    directory = create_campaign({1: ["\uff21", "A"]}, {1: "A"}, suffix_toml='[labels]\nA = []\n"\uff21" = []')
    assert compute_scores(directory).average_volunteer == 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("vote", "target"), [("A+", "A-"), ("1.5", "15"), ("7", "007"), ("8", "9"), ("Yes", "true")])
def test_distinct_spellings_remain_distinct_labels(create_campaign, vote, target):
    directory = create_campaign({1: [vote], 2: ["right"]}, {1: target, 2: "right"})
    assert compute_scores(directory).average_volunteer == 0.5


@pytest.mark.slow
@pytest.mark.parametrize("labels_toml", ["", '[labels]\n"Power Line (60 Hz)" = []'])
def test_a_label_matches_its_survey_id(create_campaign, labels_toml):
    directory = create_campaign(
        [build_row(1, build_survey("POWERLINE60HZ"))], {1: "Power Line (60 Hz)"}, suffix_toml=labels_toml
    )
    assert query_column(directory, "select choice from scored_votes where score = 1") == ["Power Line (60 Hz)"]


@pytest.mark.slow
@pytest.mark.parametrize("prefix_toml", ["", 'method = "leave_one_out"'])
@pytest.mark.parametrize(("survey_id", "answer"), [("KOIFISH", "Koi Fish"), ("HARERABBIT", "Hare/Rabbit")])
def test_a_model_answer_matches_a_choice_known_only_by_its_survey_id(create_campaign, prefix_toml, survey_id, answer):
    rows = [build_row(1, build_survey(survey_id))] * 2
    directory = create_campaign(rows, {1: survey_id}, prefix_toml=prefix_toml, runs={"m": {1: answer}})
    assert query_column(directory, "select score from model_scores") == [1]


def test_an_exclusion_matches_its_survey_id(create_campaign):
    rows = [build_row(1, build_survey("BLIP")), build_row(1, build_survey("NOGLITCH"))]
    directory = create_campaign(rows, {1: "Blip"}, votes_toml='exclude = "No Glitch"')
    assert compute_scores(directory).average_volunteer == 1


def test_an_unchosen_target_is_reported(create_campaign):
    directory = create_campaign({1: ["Dog"], 2: ["Dog"]}, {1: "Dog", 2: "Hound"})
    assert zoobench_duck.compute(directory)["unchosen_targets"] == {"Hound": 1}


def test_declared_spellings_take_precedence_over_normalization(create_campaign):
    directory = create_campaign({1: ["a", "A", " a", "alpha"]}, {1: "a"}, suffix_toml='[labels]\na = ["Alpha"]\nA = []')
    assert compute_scores(directory).average_volunteer == 0.75


def test_exclusions_and_filters_use_the_same_normalization(create_campaign):
    votes = [["subject_id", "choice", "day"], [1, "A", "14.0"], [1, "Image_Error", "14"], [1, "B", "7"], [1, "B", ""]]
    directory = create_campaign(votes, {1: "A"}, votes_toml='exclude = ["image error"]\ndrop = { DAY = [7, ""] }')
    assert zoobench_duck.compute(directory)["ledger"] == {"filtered": 2, "excluded": 1, "retained": 1}


def test_targets_that_differ_only_in_case_are_one_class(create_campaign):
    directory = create_campaign({1: ["Blip"], 2: ["Blip"]}, {1: "Blip", 2: "blip"})
    expected_scores = BaselineScores(average_volunteer=1, volunteer_plurality=1, permutation_reference=1)
    assert compute_scores(directory) == approx_exact(expected_scores)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("votes", "targets", "settings", "expected_message"),
    [
        ({1: ["a", "A"], 2: ["a", "A"]}, {1: "a", 2: "A"}, {}, "both use A and a"),
        ({1: ["A"]}, {1: "Blop"}, {"suffix_toml": "[labels]\nA = []"}, 'line 2: the target "Blop" is not in [labels]'),
        (
            {1: ["A", "Image error"]},
            {1: "A"},
            {"votes_toml": 'exclude = ["Imge error"]'},
            "Choices found: A, Image error",
        ),
        ({1: ["1080LINE"]}, {1: "1080Lines"}, {}, 'target "1080Lines", but some are "1080LINE"'),
        ({1: ["KOIFISH"]}, {1: "Koi Fish"}, {}, 'some are "KOIFISH"'),
        ({1: ["Blip"], 2: ["Blip"]}, {1: "Blip", 2: "Blpi"}, {}, 'line 3: no vote is the target "Blpi"'),
        ({1: ["A"], 2: ["A"]}, {1: "A", 2: "NA"}, {}, "may denote a missing value"),
        ({1: ["A", "X"]}, {1: "X"}, {"votes_toml": 'exclude = "X"'}, "is an excluded choice"),
        (
            [["subject_id", "choice", "by"], [1, "1080LINE", "us"], [1, "1080Lines", "dl"]],
            {1: "1080Lines"},
            {"votes_toml": 'keep.by = "us"'},
            'some are "1080LINE"',
        ),
        ({1: ["BBN"]}, {1: "Baboon"}, {}, 'some are "BBN"'),
        ({1: ["1.5"]}, {1: "1,5"}, {}, 'some are "1.5"'),
        ({1: ["A"]}, {1: "A"}, {"suffix_toml": '[labels]\nA = ["x"]\nB = ["x"]'}, "A and B share a spelling"),
        (
            [build_row(1, build_survey("A"))],
            {1: "A+"},
            {"suffix_toml": '[labels]\n"A+" = []\n"A-" = []'},
            "more than one label",
        ),
        (
            [build_row(1, build_survey("KOIFISH")), build_row(2, build_survey("KOIFISH"))],
            {1: "Koi Fish", 2: "KOIFISH"},
            {},
            "survey id",
        ),
        (
            {1: ["A"]},
            [["subject_id", "target", "drug"], [1, "A", "PAS"]],
            {"targets_toml": 'drop = { drug = ["PSA"] }'},
            'some are "PAS"',
        ),
    ],
)
def test_an_ambiguous_spelling_is_rejected(create_campaign, votes, targets, settings, expected_message):
    assert expected_message in run_cli_expecting_error("compute", create_campaign(votes, targets, **settings))


def test_a_declared_exclusion_may_match_no_vote(create_campaign):
    directory = create_campaign(
        {1: ["A"]}, {1: "A"}, votes_toml='exclude = ["X"]', suffix_toml="[labels]\nA = []\nX = []"
    )
    assert compute_scores(directory).average_volunteer == 1


SPELLINGS_WITH_MARKUP = [
    "Koi Fish.",
    "**Koi Fish**",
    "*Koi Fish*.",
    "_Koi Fish._",
    "`Koi Fish`",
    '"**koi fish**"',
    "“Koi Fish”",
    "Koi Fish ![k](https://example.org/k_(1).png)",
    "Koi ![k](k.png) Fish",
]


@pytest.mark.slow
def test_images_and_enclosing_markup_are_ignored(create_campaign):
    directory = create_campaign({1: ["Koi Fish", *SPELLINGS_WITH_MARKUP]}, {1: "Koi Fish"})
    assert compute_scores(directory).average_volunteer == 1

    votes = {1: ["Koi Fish.", "**Koi Fish**"], 2: ["Koi Fish", *SPELLINGS_WITH_MARKUP]}
    directory = create_campaign(votes, None, prefix_toml='method = "leave_one_out"')
    assert compute_scores(directory).average_volunteer == 1
    assert query_column(directory, "select choice from scored_choices") == ["Koi Fish"]

    targets, answers = {0: "BLIP"}, {0: "Blip."}
    for subject_id, spelling in enumerate(SPELLINGS_WITH_MARKUP, start=1):
        targets[subject_id] = "KOIFISH"
        answers[subject_id] = spelling
    rows = [build_row(subject_id, build_survey(target)) for subject_id, target in targets.items()]
    directory = create_campaign(rows, targets, runs={"m": answers})
    assert query_column(directory, "select score from model_scores") == [1]


@pytest.mark.slow
@pytest.mark.parametrize("distinct_choice", ["A*", "A..", "*A", "Not A."])
def test_other_punctuation_is_significant(create_campaign, distinct_choice):
    assert compute_scores(create_campaign({1: ["A", distinct_choice]}, {1: "A"})).average_volunteer == 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first_target", "second_target"), [("A", "A."), ("Cat ![a](a.png)", "Cat ![b](b.png)"), ("B", "*B*")]
)
def test_targets_that_differ_in_markup_are_not_merged(create_campaign, first_target, second_target):
    votes = {1: [first_target, second_target], 2: [second_target]}
    scores = compute_scores(create_campaign(votes, {1: first_target, 2: second_target}))
    assert scores == BaselineScores(average_volunteer=0.75, volunteer_plurality=0.75, permutation_reference=0.5)


def build_survey_row(workflow_version, subject_id, survey_id):
    return build_row(subject_id, build_survey(survey_id), workflow_version=workflow_version)


OLD_ID_ROWS = [build_survey_row("3.7", 1, "RDFX"), build_survey_row("3.7", 1, "RDFX")]
MIXED_ID_ROWS = [*OLD_ID_ROWS, build_survey_row("9.1", 1, "REDFOX")]


@pytest.mark.slow
def test_a_survey_id_without_its_vowels_is_the_same_choice(create_campaign):
    scores = compute_scores(create_campaign(MIXED_ID_ROWS, {1: "Red Fox"}))
    assert (scores.average_volunteer, scores.volunteer_plurality) == (1, 1)
    scores = compute_scores(create_campaign(OLD_ID_ROWS, {1: "Red Fox"}, suffix_toml='[labels]\n"Red Fox" = []'))
    assert (scores.average_volunteer, scores.volunteer_plurality) == (1, 1)
    directory = create_campaign(MIXED_ID_ROWS, None, prefix_toml='method = "leave_one_out"')
    assert compute_scores(directory).average_volunteer == 1
    rows = [*MIXED_ID_ROWS, build_survey_row("9.1", 1, "OWL")]
    directory = create_campaign(rows, {1: "Owl"}, votes_toml='exclude = "Red Fox"')
    assert compute_scores(directory).average_volunteer == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "targets", "labels_toml"),
    [
        (
            [build_survey_row("3.7", 1, "BT"), build_survey_row("9.1", 2, "BOAT")],
            {1: "Bat", 2: "Boat"},
            'Bat = ["BT"]\nBoat = []',
        ),
        ([build_survey_row("3.7", 1, "B"), build_survey_row("3.7", 2, "BEE")], {1: "B", 2: "Bee"}, "B = []\nBee = []"),
        (MIXED_ID_ROWS, {1: "RDFX"}, 'RDFX = ["REDFOX"]'),
    ],
    ids=["matches-two-labels", "same-workflow-version", "target-is-the-old-id"],
)
def test_an_ambiguous_id_without_vowels_must_be_declared(create_campaign, rows, targets, labels_toml):
    assert "without its vowels" in run_cli_expecting_error("compute", create_campaign(rows, targets))
    directory = create_campaign(rows, targets, suffix_toml=f"[labels]\n{labels_toml}")
    assert compute_scores(directory).average_volunteer == 1


@pytest.mark.slow
def test_disjoint_votes_and_targets_require_a_label_mapping(create_campaign):
    votes, targets = {1: ["Yes"], 2: ["No"]}, {1: "real", 2: "fake"}
    directory = create_campaign(votes, targets)
    assert "The votes are: No, Yes; the targets are: fake, real" in run_cli_expecting_error("compute", directory)
    directory = create_campaign(votes, targets, suffix_toml="[labels]\nreal = []\nfake = []")
    assert "no vote matches any target" in run_cli_expecting_error("compute", directory)
    directory = create_campaign(votes, targets, suffix_toml='[labels]\nreal = ["Yes"]\nfake = ["No"]')
    assert compute_scores(directory).average_volunteer == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("votes", "targets", "votes_toml", "mistyped_label", "suggested_toml"),
    [
        ({1: ["A"], 2: ["KOIFISH"]}, {1: "A", 2: "Koi Fish"}, "", "Koi Fish", '"Koi Fish" = ["KOIFISH"]'),
        (
            {1: ["A"], 2: ["A", "Image error"]},
            {1: "A", 2: "A"},
            'exclude = "Imge error"',
            "Imge error",
            '"Imge error" = ["Image error"]',
        ),
    ],
    ids=["target", "exclusion"],
)
def test_declaring_a_mistyped_label_does_not_suppress_the_check(
    create_campaign, votes, targets, votes_toml, mistyped_label, suggested_toml
):
    labels_toml = f'[labels]\nA = []\n"{mistyped_label}" = []'
    directory = create_campaign(votes, targets, votes_toml=votes_toml, suffix_toml=labels_toml)
    assert suggested_toml in run_cli_expecting_error("compute", directory)
    labels_toml = f"[labels]\nA = []\n{suggested_toml}"
    directory = create_campaign(votes, targets, votes_toml=votes_toml, suffix_toml=labels_toml)
    assert compute_scores(directory).average_volunteer == 1


def test_star_ratings_remain_distinct(create_campaign):
    assert compute_scores(create_campaign({1: ["*", "***", "*****", "**"]}, {1: "*"})).average_volunteer == 0.25
