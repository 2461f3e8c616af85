"""Format the comparison of models with the baselines: the output of `compare`, parts of which reports reuse."""

from collections.abc import Callable
from functools import partial
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.methods import HUMAN_BASELINES
from zoobench_duck.output import descriptions, formatting, notices, verdicts
from zoobench_duck.output.rows import encode_csv
from zoobench_duck.output.tables import Table

Json = dict[str, Any]
DIFFERENCE_KEYS = ("difference", "low", "high", "verdict")
MODEL_KEYS = (
    *("rank_low", "rank_high", "worth_volunteers", "worth_low", "worth_high"),
    *("n_answers", "n_blank", "n_unrecognised", "n_excluded", "sha256"),
)


def list_ranked_rows(comparison: Json) -> list[Json]:
    """Return the models, baselines and majority class, best first, each with its `key` and display `name`."""
    rows = {model["name"]: {**model, "is_model": True} for model in comparison["models"]}
    for key, baseline in comparison["baselines"].items():
        if baseline:
            rows[key] = {
                "low": None,
                "high": None,
                **baseline,
                "name": formatting.BASELINE_NAMES[key],
                "is_model": False,
            }
    ranked_rows = [{**rows[key], "key": key} for key in comparison["ranking"]]
    if majority_class := comparison["majority_class"]:
        index = sum((row["score"] or 0) > majority_class["score"] for row in ranked_rows)
        majority_row = {"key": "majority_class", "name": "Majority class", "is_model": False, "low": None, "high": None}
        ranked_rows.insert(index, majority_row | majority_class)
    return ranked_rows


def list_row_kinds(rows: list[Json]) -> list[str]:
    return ["model" if row["is_model"] else "baseline" for row in rows]


def list_human_baselines(comparison: Json) -> list[str]:
    return [name for name in HUMAN_BASELINES if comparison["baselines"][name]]


def has_ranks(comparison: Json) -> bool:
    return len(comparison["models"]) > 1 and comparison["models"][0]["rank_low"] is not None


def build_table_notes(comparison: Json) -> list[str]:
    """Return the notes that explain how to interpret the table."""
    if not comparison["models"]:
        return []
    facts = comparison["facts"]
    point_range = formatting.format_range(
        f"{100 * facts['min_detectable_difference']:.1f}", f"{100 * facts['max_detectable_difference']:.1f}"
    )
    notes = ["Differences are in percentage points, paired subject by subject."]
    if comparison["n_runs"] > 1:
        notes.append(
            f"Their intervals are widened for the campaign's {comparison['n_runs']:,} runs, so that luck alone"
            " seldom gives any of them a verdict."
        )
    detectable_text = (
        f"a difference of about {point_range} points" if facts["can_detect_difference"] else "no difference"
    )
    subjects_text = formatting.format_count(comparison["n_subjects"], "subject")
    notes.append(f"With {subjects_text}, this cohort can detect {detectable_text} from the average volunteer.")
    if cause := facts["no_curve_reason"]:
        notes.append(f"There is no crowd curve, and so no worth in volunteers: {cause}.")
    elif facts["has_overstated_worth"]:
        votes_text = formatting.format_count(comparison["models"][0]["usual_votes"], "vote")
        notes.append(
            f"At least half of the subjects have {votes_text} or fewer, so a worth above that flatters a model."
        )
    return notes


def describe_run(model: Json) -> str:
    """Return a sentence with the run's date, its true and false settings, and then its other settings."""
    enabled, disabled, other_settings = [], [], []
    for key, value in model["settings"].items():
        name = key.replace("_", " ")
        if value is True:
            enabled.append(f"the {name}")
        elif value is False:
            disabled.append(f"the {name}")
        else:
            other_settings.append(f"{name} = {value}")
    sentence = f"Run on {model['date'] or 'an unstated date'}"
    if enabled:
        sentence += f", with {' and '.join(enabled)}"
    if disabled:
        sentence += f", without {' or '.join(disabled)}"
    if not model["settings"]:
        other_settings.append("settings not stated")
    return "; ".join([sentence, *other_settings]) + "."


def describe_unread_files(comparison: Json) -> list[str]:
    return [f"{file} is not read: {cause}." for file, cause in comparison["unread_files"].items()]


def describe_comparison_notices(
    campaign: Campaign, comparison: Json, could_change_verdict: bool, with_advice: bool = False
) -> list[str]:
    """Describe the notices that have this `could_change_verdict`, without repeating the headline."""
    selected_notices = notices.select_notices(comparison["notices"], could_change_verdict)
    return notices.describe_notices(campaign, selected_notices, with_advice, verdicts.list_headline_notices(comparison))


def _suggest_separator(campaign: Campaign, comparison: Json) -> list[str]:
    has_unrecognised = any(model["n_unrecognised"] for model in comparison["models"])
    if not has_unrecognised or not campaign.scorer.takes_sets or campaign.settings.scorer.separator:
        return []
    return [
        "An answer of several labels is read only as a JSON list. To read one with commas between its labels,"
        ' set separator = "," under [scorer].'
    ]


def _describe_pair(comparison: Json) -> str:
    pair = comparison["pair"]
    text = f"{pair['run']} vs {pair['versus']}: {formatting.format_verdict(pair)}"
    for model in comparison["models"]:
        if model["unread"] and model["name"] in (pair["run"], pair["versus"]):
            text += f", but for {model['name']}, {verdicts.describe_unread_answers(model['unread'])}"
    return text


def format_comparison(campaign: Campaign, comparison: Json, output_format: str) -> str:
    """Format `comparison` in `output_format`, which is "table", "md", "tex" or "csv"."""
    if output_format == "csv":
        return _format_comparison_csv(campaign, comparison)
    return build_comparison_table(campaign, comparison, with_advice=output_format == "table").format_as(output_format)


def build_comparison_table(campaign: Campaign, comparison: Json, with_advice: bool = False) -> Table:
    """`with_advice` adds what only the campaign's author can act on."""
    # The columns that are empty for baselines: each header with the function that formats a model's cell.
    columns: dict[str, Callable[[Json], str]] = {}
    for name in list_human_baselines(comparison):
        columns[f"vs {formatting.BASELINE_NAMES[name].lower()}"] = partial(format_verdict_against, name)
    if has_ranks(comparison):
        columns["Rank"] = formatting.format_rank
    if not comparison["facts"]["no_curve_reason"]:
        columns["Worth"] = formatting.format_worth
    columns["Blank"] = lambda model: f"{model['n_blank']:,}"
    columns["Unrecognised"] = lambda model: f"{model['n_unrecognised']:,}"
    if not comparison["models"]:
        columns = {}
    rows = []
    for row in list_ranked_rows(comparison):
        model_cells = [format_cell(row) if row["is_model"] else "" for format_cell in columns.values()]
        rows.append(
            [row["name"], formatting.format_percent(row["score"]), formatting.format_interval(row), *model_cells]
        )
    models_with_metadata = [model for model in comparison["models"] if model["date"] or model["settings"]]
    return Table(
        heading=descriptions.build_heading(campaign),
        headline=verdicts.build_headline(campaign.method, comparison),
        header=["", campaign.method.measure, "95% interval", *columns],
        rows=rows,
        notes=[
            [_describe_pair(comparison)] if "pair" in comparison else [],
            describe_comparison_notices(campaign, comparison, could_change_verdict=True, with_advice=with_advice),
            build_table_notes(comparison),
            verdicts.describe_required_sample_sizes(comparison),
            verdicts.suggest_fixed_panel(comparison) + _suggest_separator(campaign, comparison) if with_advice else [],
            [f"{model['name']}: {describe_run(model)}" for model in models_with_metadata],
            describe_unread_files(comparison),
            describe_comparison_notices(campaign, comparison, could_change_verdict=False, with_advice=with_advice),
            descriptions.describe_targets(campaign),
        ],
    )


def format_verdict_against(baseline_name: str, model: Json) -> str:
    return formatting.format_verdict(model["versus"][baseline_name])


def build_difference_cells(row: Json, baseline_names: list[str]) -> Json:
    """Return the differences of `row` from each of `baseline_names`, keyed by CSV column name."""
    differences = row.get("versus") or {}
    return {
        f"vs_{name}_{key}": differences.get(name, {}).get(key) for name in baseline_names for key in DIFFERENCE_KEYS
    }


def describe_row_notices(campaign: Campaign, comparison: Json, row: Json) -> list[str]:
    """Describe the notices that apply to `row` of a table: the campaign's, and those about its own run."""
    runs = (None, row["key"]) if row["is_model"] else (None,)
    return notices.describe_notices(campaign, [notice for notice in comparison["notices"] if notice["run"] in runs])


def format_csv(rows: list[Json], comparisons: list[Json], notices_by_row: list[list[str]]) -> str:
    """Format `rows` as CSV. CSV has no heading or notes, so every row repeats the metadata of `comparisons`."""
    limits = [name for comparison in comparisons for name in comparison["interval_limits"]]
    metadata = {
        "scorer": " ".join(dict.fromkeys(comparison["scorer"] for comparison in comparisons)),
        "method": comparisons[0]["method"]["name"],
        "data": "synthetic" if comparisons[0]["synthetic"] else "real",
        "interval_limits": " ".join(dict.fromkeys(limits)),
    }
    lines = [
        [*row.values(), *metadata.values(), formatting.sanitize_line(" ".join(paragraphs))]
        for row, paragraphs in zip(rows, notices_by_row, strict=True)
    ]
    return encode_csv([[*rows[0], *metadata, "notices"], *lines]).decode()


def _format_comparison_csv(campaign: Campaign, comparison: Json) -> str:
    rows, notices_by_row = [], []
    for row in list_ranked_rows(comparison):
        cells = {"name": row["key"], "kind": "model" if row["is_model"] else "baseline"}
        cells |= {key: row[key] for key in ("score", "low", "high")}
        cells |= build_difference_cells(row, list_human_baselines(comparison))
        rows.append(cells | {key: row.get(key) for key in MODEL_KEYS})
        notices_by_row.append(describe_row_notices(campaign, comparison, row))
    return format_csv(rows, [comparison], notices_by_row)
