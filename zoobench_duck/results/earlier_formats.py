"""The values of a comparison.json of format 1 that today's method still gives: hashes, counts, scores and verdicts.

Its intervals, and the numbers that follow from them, are by an earlier method and cannot be recomputed.
"""

from typing import Any

import msgspec

from zoobench_duck.results.stored_json import Result


class _Score(msgspec.Struct):
    score: float


class _Difference(msgspec.Struct):
    difference: float
    verdict: str


class _VerdictCounts(msgspec.Struct):
    n_better: int
    n_worse: int
    n_undecided: int


class _Model(msgspec.Struct):
    name: str
    score: float
    versus: dict[str, _Difference | None]
    rank_low: int
    rank_high: int
    usual_votes: int
    n_answers: int
    n_blank: int
    n_unrecognised: int
    n_excluded: int
    unread: Any
    file: str
    sha256: str
    date: Any
    settings: Any


class _SharedFields(msgspec.Struct):
    synthetic: bool
    method: Any
    baselines: dict[str, _Score | None]
    ranking: list[str]
    standings: dict[str, _VerdictCounts]


class _Comparison(_SharedFields):
    campaign: str
    fingerprint: str
    n_subjects: int
    n_volunteers: int
    unknown_choices: Any
    unchosen_targets: Any
    scorer: str
    n_runs: int
    models: list[_Model]
    pair: Any = None


class _SuiteModel(msgspec.Struct):
    name: str
    n_campaigns: int
    score: float | None
    versus: dict[str, _Difference | None] | None


class _Leaderboard(_SharedFields):
    independent: bool
    models: list[_SuiteModel]
    similar_names: Any
    unlike_settings: Any
    campaigns: list[_Comparison]


def select_checkable_values(result: Result, is_leaderboard: bool) -> Result:
    """Raise msgspec.ValidationError if `result` lacks one of those values."""
    selected: Result = msgspec.to_builtins(msgspec.convert(result, _Leaderboard if is_leaderboard else _Comparison))
    return selected


def describe_changed_verdicts(stored: Result, computed: Result) -> list[str]:
    """Describe each verdict of `stored` that `computed` does not give. Both are from `select_checkable_values`."""
    current_verdicts = _index_verdicts(computed)
    return [
        f"{model} against {baseline} was {verdict} and is now {current_verdicts[model, baseline]}"
        for (model, baseline), verdict in _index_verdicts(stored).items()
        if current_verdicts.get((model, baseline), verdict) != verdict
    ]


def _index_verdicts(result: Result) -> dict[tuple[str, str], str]:
    return {
        (model["name"], baseline): difference["verdict"]
        for model in result["models"]
        for baseline, difference in (model["versus"] or {}).items()
        if difference
    }
