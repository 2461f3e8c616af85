"""State the verdicts in sentences for non-statisticians.

`comparison` is the output of `compare --json`, with the row of sql/reporting/comparison_facts.sql under "facts".
"""

from typing import Any

from zoobench_duck.config.methods import Method
from zoobench_duck.output.formatting import (
    BASELINE_NAMES,
    format_count,
    format_panel,
    format_percent,
    format_points,
    format_range,
    join_words,
    sanitize_line,
    truncate_middle,
)

Json = dict[str, Any]
VERDICT_PHRASES = {"better": "is better than", "worse": "is worse than", "cannot_tell": "cannot be told apart from"}
MAX_LISTED_MODELS = 4


def build_headline(method: Method, comparison: Json) -> list[str]:
    models = comparison["models"]
    if not models:
        return ["No model has been run yet.", _build_sentence(method, _describe_human_baselines(comparison))]
    if len(models) == 1:
        return [_build_sentence(method, _describe_model(comparison, models[0]), starts_with_name=True)]
    sentences = [
        _build_sentence(method, clause)
        for clause in (_describe_verdict_counts(comparison), _describe_top_model(comparison))
        if clause
    ]
    for model in [model for model in models if model["unread"]][:MAX_LISTED_MODELS]:
        if model["rank_high"] != 1:  # _describe_top_model() covers the best model
            sentences.append(_build_sentence(method, _describe_model(comparison, model), starts_with_name=True))
    return sentences


def list_headline_notices(comparison: Json) -> list[Json]:
    """Return the notices of `comparison` that `build_headline` states."""
    unread = [notice for notice in comparison["notices"] if notice["kind"] == "unread_answers"]
    majority = [notice for notice in comparison["notices"] if notice["kind"] == "not_above_majority_class"]
    return unread[:MAX_LISTED_MODELS] + majority


def build_suite_headline(method: Method, leaderboard: Json) -> list[str]:
    """Return the headline sentences for `leaderboard`, the output of `compare --json` for a suite."""
    facts = leaderboard["campaigns"][0]["facts"]  # the limit on unread answers is the same in all
    prefix = f"across {format_count(len(leaderboard['campaigns']), 'campaign')}"
    unread_run_names = {
        model["name"] for comparison in leaderboard["campaigns"] for model in comparison["models"] if model["unread"]
    }
    complete_models = [
        model | {"unread": model["name"] in unread_run_names} for model in leaderboard["models"] if model["versus"]
    ]
    if not complete_models:
        return [
            "No model has been run on every campaign.",
            _build_sentence(method, f"{prefix}, {_describe_human_baselines(leaderboard)}"),
        ]
    if len(complete_models) > 1:
        counts = _describe_verdict_counts(leaderboard | {"models": complete_models, "facts": facts})
        return [_build_sentence(method, f"{prefix}, {counts}")]
    clause = f"{prefix}, {_describe_model(leaderboard, complete_models[0] | {'unread': None})}"
    if complete_models[0]["unread"]:
        clause += (
            f", but in some campaigns over {facts['max_unread_share']:.0%} of its answers are blank or unrecognised"
        )
    return [_build_sentence(method, clause)]


def _build_sentence(method: Method, clause: str, starts_with_name: bool = False) -> str:
    """Return `clause` as a sentence that starts with `method.verdict_prefix`. A leading model name keeps its case."""
    if method.verdict_prefix or starts_with_name:
        return f"{method.verdict_prefix}{clause}."
    return f"{clause[0].upper()}{clause[1:]}."


def _name_baseline(comparison: Json, name: str) -> str:
    if not comparison["fixed_panel"]:
        return f"the {BASELINE_NAMES[name].lower()}"
    panel_sizes = {campaign["n_volunteers"] for campaign in comparison.get("campaigns", [comparison])}
    panel = format_panel(panel_sizes.pop() if len(panel_sizes) == 1 else 0)
    return f"the average of {panel}" if name == "average_volunteer" else f"the plurality of {panel}"


def _format_baseline(comparison: Json, name: str) -> str:
    return f"{_name_baseline(comparison, name)} ({format_percent(comparison['baselines'][name]['score'])})"


def _describe_human_baselines(comparison: Json) -> str:
    clause = f"the average volunteer scores {format_percent(comparison['baselines']['average_volunteer']['score'])}"
    if plurality := comparison["baselines"]["volunteer_plurality"]:
        clause += f", and the volunteer plurality {format_percent(plurality['score'])}"
    return clause


def _describe_model(comparison: Json, model: Json, score_suffix: str = "") -> str:
    verdicts = [
        f"{VERDICT_PHRASES[model['versus'][name]['verdict']]} {_format_baseline(comparison, name)}"
        for name in comparison["standings"]
    ]
    label = f"{model['name']} ({format_percent(model['score'])}){score_suffix}"
    text = f"{label} {join_words(verdicts)}{_format_unread_caveat(model)}"
    if model["is_above_majority_class"] is False:
        text += f"; {describe_majority_class_shortfall(['it'], comparison['majority_class']['score'])}"
    return text


def describe_majority_class_shortfall(names: list[str], majority_score: float) -> str:
    """Return the clause that says why the models in `names` have no worth in volunteers."""
    verb, consequence = ("does", "it has") if len(names) == 1 else ("do", "they have")
    return (
        f"{_join_model_names(names)} {verb} not score above always answering the majority class"
        f" ({format_percent(majority_score)}), so {consequence} no worth in volunteers"
    )


def _format_unread_caveat(model: Json) -> str:
    """Return the clause that qualifies a verdict if many answers of `model` are blank or unrecognised, else ""."""
    return f", but {describe_unread_answers(model['unread'])}" if model["unread"] else ""


def describe_unread_answers(unread: Json) -> str:
    """`unread` has the share of a run's answers that are blank or unrecognised, and examples."""
    text = f"{format_percent(unread['share'])} of its answers are blank or unrecognised and score 0"
    examples = [f"“{truncate_middle(sanitize_line(example), 60)}”" for example in unread["examples"]]
    return f"{text}, most often {join_words(examples)}" if examples else text


def _describe_verdict_counts(comparison: Json) -> str:
    clauses = []
    for name, standing in comparison["standings"].items():
        better, worse, undecided = (
            _format_count_with_verb(standing[key]) for key in ("n_better", "n_worse", "n_undecided")
        )
        clauses.append(
            f"{better} better than {_format_baseline(comparison, name)}, {worse} worse and {undecided} undecided"
        )
    if unread_run_names := [model["name"] for model in comparison["models"] if model["unread"]]:
        limit, names = comparison["facts"]["max_unread_share"], _join_model_names(unread_run_names)
        clauses.append(f"but over {limit:.0%} of the answers of {names} are blank or unrecognised")
    if names_below := [model["name"] for model in comparison["models"] if model["is_above_majority_class"] is False]:
        clauses.append(describe_majority_class_shortfall(names_below, comparison["majority_class"]["score"]))
    return f"of {format_count(len(comparison['models']), 'model')}, {'; '.join(clauses)}"


def _format_count_with_verb(count: int) -> str:
    return {0: "none is", 1: "1 is"}.get(count, f"{count:,} are")


def _describe_top_model(comparison: Json) -> str:
    """Describe the highest-scoring model. Call it the best only if it beats every other model."""
    models = comparison["models"]
    top_model = models[0]
    if not top_model["rank_low"]:  # only a subset of the runs was requested
        return ""
    if top_model["rank_high"] == 1:
        return f"the best model, {_describe_model(comparison, top_model, score_suffix=',')}"
    tied_names = [model["name"] for model in models[: comparison["facts"]["n_top_models"]]]
    if len(tied_names) > 1:
        clause = f"{_join_model_names(tied_names)} tie for the highest score ({format_percent(top_model['score'])})"
    else:
        clause = f"{top_model['name']} has the highest score ({format_percent(top_model['score'])})"
        clause += f", but its rank could be anywhere from 1 to {top_model['rank_high']}"
    return f"no model is clearly ahead of the rest: {clause}"


def _join_model_names(names: list[str]) -> str:
    if len(names) > MAX_LISTED_MODELS:
        return join_words([*names[: MAX_LISTED_MODELS - 1], f"{len(names) - MAX_LISTED_MODELS + 1:,} more"])
    return join_words(names)


def describe_required_sample_sizes(comparison: Json) -> list[str]:
    """Return a paragraph for each baseline against which some verdict is "cannot tell"."""
    paragraphs = []
    for name, standing in comparison["standings"].items():
        undecided_names = [
            model["name"] for model in comparison["models"] if model["versus"][name]["verdict"] == "cannot_tell"
        ]
        if undecided_names:
            names_text = _join_model_names(undecided_names)
            question = f"What would settle {names_text} against {_name_baseline(comparison, name)}?"
            sentences = _describe_sample_size_estimates(
                standing, comparison["facts"]["sufficient_differences"].get(name)
            )
            paragraphs.append(" ".join([question, *sentences]))
    if paragraphs and any(notice["kind"] == "clusters" for notice in comparison["notices"]):
        paragraphs.append("Any further subjects must come in new clusters of the same size, and not from these.")
    return paragraphs


def suggest_fixed_panel(comparison: Json) -> list[str]:
    """Return the advice to set `fixed_panel`, if only more volunteers could settle some verdict."""
    estimates = [estimate for standing in comparison["standings"].values() for estimate in standing["to_settle"]]
    if comparison["fixed_panel"] or not any(estimate["n_beyond_reach"] for estimate in estimates):
        return []
    panel = format_panel(comparison["n_volunteers"])
    return [
        f"If your claim is about {panel} only, and not volunteers in general, set fixed_panel = true under [votes]."
    ]


def _describe_sample_size_estimates(standing: Json, sufficient_difference: float | None) -> list[str]:
    size_clauses, unattainable_points = [], []
    for estimate in standing["to_settle"]:
        points = f"{100 * estimate['difference']:.0f}"
        if estimate["fewest_subjects"] is None:
            unattainable_points.append(points)
            continue
        subject_range = format_range(f"{estimate['fewest_subjects']:,}", f"{estimate['most_subjects']:,}")
        clause = f"about {subject_range} subjects for {points} points"
        if estimate["n_beyond_reach"]:
            clause += f" (for {format_count(estimate['n_beyond_reach'], 'model')}, more volunteers)"
        size_clauses.append(clause)
    sentences = [f"Showing a true difference would take {join_words(size_clauses)}."] if size_clauses else []
    if sufficient_difference:
        sentences.append(
            f"This cohort is already large enough for {100 * sufficient_difference:.0f} points, so the true"
            " difference is probably smaller."
        )
    if unattainable_points:
        sentences.append(
            f"For a difference of {join_words(unattainable_points, 'or')} points, only more volunteers will:"
            " with these, even endless subjects would reliably show nothing under about"
            f" {100 * standing['floor']:.1f} points."
        )
    return sentences


def describe_weighted_plurality(weighted: Json) -> str:
    """Describe `weighted`, the row of sql/comparison/weighted_standing.sql."""
    text = (
        "If volunteers who agree more often with the others counted for more, the plurality would score"
        f" {format_percent(weighted['score'])} ({format_points(weighted['change'])} points)."
    )
    counts = {"above": weighted["n_models_below"], "level with": weighted["n_models_level"]}
    counts["below"] = weighted["n_models_above"]
    if clauses := [f"{relation} {format_count(count, 'model')}" for relation, count in counts.items() if count]:
        text += f" That is {join_words(clauses)}."
    return f"{text} This is a second look, not a baseline."
