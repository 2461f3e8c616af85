"""The keys of what the Python functions return, for editors and type checkers. The values are plain dicts."""

from typing import Any, Literal, NotRequired, TypedDict

Verdict = Literal["better", "worse", "cannot_tell"]


class Score(TypedDict):
    score: float


class HumanBaseline(TypedDict):
    score: float
    low: float
    high: float
    volunteer_share: float


class BaselineScores(TypedDict):
    average_volunteer: HumanBaseline
    volunteer_plurality: HumanBaseline | None
    permutation_reference: Score | None


class Method(TypedDict):
    name: str
    version: int


class Subject(TypedDict):
    subject_id: str
    target: str | None
    n_votes: int
    score: float
    plurality_score: float | None


class Notice(TypedDict):
    kind: str
    run: str | None
    could_change_verdict: bool
    figures: dict[str, Any]


class _Summary(TypedDict):
    format: int
    campaign: str
    synthetic: bool
    method: Method
    fingerprint: str
    n_subjects: int
    n_volunteers: int
    baselines: BaselineScores
    interval_limits: list[str]
    notices: list[Notice]
    unknown_choices: dict[str, int]
    unchosen_targets: dict[str, int]


class Baselines(_Summary):
    """What baselines.json holds. One of an earlier format lacks some keys; see docs/results.md."""

    inputs: dict[str, Any]
    n_votes: int
    n_tied_subjects: int
    n_dropped_subjects: int
    n_repeat_votes: int
    n_unmatched_names: int
    ledger: dict[str, int]
    provenance: dict[str, Any]
    subjects: list[Subject]


class Difference(TypedDict):
    difference: float
    low: float
    high: float
    verdict: Verdict
    detectable_difference: float
    standard_error: float
    degrees_of_freedom: float


class Pair(Difference):
    run: str
    versus: str


class Versus(TypedDict):
    average_volunteer: Difference
    volunteer_plurality: Difference | None


class Unread(TypedDict):
    share: float
    examples: list[str]


class MajorityClass(Score):
    target: str


class Model(TypedDict):
    name: str
    score: float
    low: float
    high: float
    versus: Versus
    rank_low: int | None
    rank_high: int | None
    is_above_majority_class: bool | None
    worth_volunteers: int | None
    worth_low: int | None
    worth_high: int | None
    last_k: int | None
    usual_votes: int
    n_answers: int
    n_blank: int
    n_unrecognised: int
    n_excluded: int
    unread: Unread | None
    file: str
    sha256: str
    date: str | None
    settings: dict[str, Any]


class CohortSize(TypedDict):
    difference: float
    fewest_subjects: int | None
    most_subjects: int | None
    n_beyond_reach: int


class VerdictCounts(TypedDict):
    n_better: int
    n_worse: int
    n_undecided: int


class Standing(VerdictCounts):
    floor: float
    to_settle: list[CohortSize]


class Comparison(_Summary):
    """What comparison.json holds."""

    scorer: str
    fixed_panel: bool
    n_runs: int
    max_crowd: int
    unread_files: dict[str, str]
    majority_class: MajorityClass | None
    ranking: list[str]
    models: list[Model]
    standings: dict[str, Standing]
    pair: NotRequired[Pair]


class SubgroupScore(TypedDict):
    name: str
    subgroup: str
    n_subjects: int
    score: float


class Scores(Baselines):
    """What `score` returns."""

    majority_class: NotRequired[MajorityClass | None]
    models: NotRequired[list[Model]]
    comparison_notices: NotRequired[list[Notice]]
    subgroup_scores: NotRequired[list[SubgroupScore]]


class Campaigns(TypedDict):
    """What `compute` and `verify` return for a suite."""

    campaigns: list[Baselines]


class SuiteDifference(TypedDict):
    difference: float
    low: float
    high: float
    verdict: Verdict


class SuiteVersus(TypedDict):
    average_volunteer: SuiteDifference
    volunteer_plurality: SuiteDifference | None


class SuiteModel(TypedDict):
    name: str
    n_campaigns: int
    score: float | None
    is_above_majority_class: bool | None
    versus: SuiteVersus | None


class SuiteNotice(Notice):
    campaign: str


class Leaderboard(TypedDict):
    """What `compare` returns for a suite."""

    format: int
    title: str
    synthetic: bool
    method: Method
    independent: bool
    fixed_panel: bool
    baselines: dict[str, Score | None]
    majority_class: Score | None
    ranking: list[str]
    models: list[SuiteModel]
    standings: dict[str, VerdictCounts]
    similar_names: list[list[str]]
    unlike_settings: list[dict[str, str]]
    notices: list[SuiteNotice]
    campaigns: list[Comparison]
