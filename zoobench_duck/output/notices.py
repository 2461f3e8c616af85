"""Format notices, the rows of sql/reporting/notices.sql and comparison_notices.sql.

Each has a statement for every reader. Some also have advice on repairing the campaign, which only its author can
follow, so only the terminal shows that.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.output import verdicts
from zoobench_duck.output.formatting import (
    BASELINE_NAMES,
    format_count,
    format_panel,
    format_percent,
    format_points,
    join_words,
)

Json = dict[str, Any]
COMBINED_KINDS = ("excluded_answers", "not_above_majority_class", "subgroup_clusters")
"""All the runs with a notice of one of these kinds share a paragraph."""
INTERVAL_LIMIT_STATEMENTS = {
    "no_volunteer_ids": "The votes name no volunteers, so the intervals cannot allow for who took part.",
    "few_volunteer_ids": "Most votes name no volunteer, so the intervals allow only in part for who took part.",
    "near_ceiling": "The plurality is nearly always right, so its interval may be about twice as wide as it need be.",
}


class NoticeText(NamedTuple):
    statement: str
    advice: str = ""


def describe_notices(
    campaign: Campaign, notices: Sequence[Json], with_advice: bool = False, stated_notices: Sequence[Json] = ()
) -> list[str]:
    """Return paragraphs for `notices`. The output has already stated `stated_notices`, so those give only advice."""
    paragraphs = []
    for group in _group_notices(notices):
        text = _describe_run_notices(campaign, group) if group[0]["run"] else _describe_notice(campaign, group[0])
        statement = "" if group[0] in stated_notices else text.statement
        advice = text.advice if with_advice else ""
        paragraphs.append(f"{statement} {advice}".strip())
    return [paragraph for paragraph in paragraphs if paragraph]


def select_notices(notices: Sequence[Json], could_change_verdict: bool) -> list[Json]:
    return [notice for notice in notices if notice["could_change_verdict"] == could_change_verdict]


def _group_notices(notices: Sequence[Json]) -> Iterator[list[Json]]:
    """Yield the notices of each paragraph."""
    for kind, same_kind in groupby(notices, key=lambda notice: notice["kind"]):
        members = list(same_kind)
        if kind in COMBINED_KINDS:
            yield members
        else:
            yield from ([notice] for notice in members)


def _describe_notice(campaign: Campaign, notice: Json) -> NoticeText:
    settings, figures = campaign.settings, notice["figures"]
    match notice["kind"]:
        case "dropped_subjects":
            cause = "votes or of agreement" if campaign.method.derives_targets else "votes"
            return NoticeText(f"Dropped {format_count(figures['n_subjects'], 'subject')} for want of {cause}.")
        case "repeat_votes":
            effect = "Without vote ids, nobody can tell which came first or how much they matter."
            if figures["baselines"]:
                effect = f"With first votes only, {_describe_baseline_scores(figures['baselines'])}."
            repeats = format_count(figures["n_votes"], "repeat vote")
            return NoticeText(f"Kept {repeats}: the same volunteer on the same subject again. {effect}")
        case "early_votes":
            return NoticeText(
                f"Kept {format_count(figures['n_votes'], 'vote')} cast before launch. With live votes only,"
                f" {_describe_baseline_scores(figures['baselines'])}."
            )
        case "other_tasks":
            return NoticeText(
                f"Rows that answer another task and not {settings.votes.task} are not scored: {_list_items(figures)}.",
                "If that is the same question under another key, add it to [votes] shortcut.",
            )
        case "unmatched_drop":
            return _describe_unmatched_drop(figures)
        case "unknown_choices":
            qualifier = "outside [labels]" if settings.labels else "that are no target"
            return NoticeText(f"Choices {qualifier}, scored under their own names: {_list_items(figures)}.")
        case "unchecked_choices":
            return NoticeText(f"Choices scored, with no [labels] to check them by: {_list_items(figures)}.")
        case "unchosen_targets":
            return NoticeText(f"Targets that no scored vote chose, with their subjects: {_list_items(figures)}.")
        case "off_scale_labels":
            return NoticeText(f"Labels off the scale, which are near nothing but themselves: {_list_items(figures)}.")
        case "unmatched_logins":
            logins = format_count(figures["n_logins"], "login")
            return NoticeText(
                f"No vote on the cohort matches {logins} in the list of excluded volunteers.",
                "Check exclude_volunteers.",
            )
        case "fixed_panel":
            panel = format_panel(figures["n_volunteers"])
            return NoticeText(f"The intervals and verdicts are about {panel} only, and not volunteers in general.")
        case "clusters":
            clusters = format_count(figures["n_clusters"], "cluster")
            text = f"The intervals allow for {clusters} of subjects, by {settings.targets.columns.cluster}"
            if lone_count := figures["n_lone_subjects"]:
                text += f", and for {format_count(lone_count, 'subject')} in no cluster"
            return NoticeText(f"{text}.")
        case kind:
            return NoticeText(INTERVAL_LIMIT_STATEMENTS[kind])


def _describe_run_notices(campaign: Campaign, notices: list[Json]) -> NoticeText:
    """Describe `notices`, which are of one kind."""
    run, figures = notices[0]["run"], notices[0]["figures"]
    match notices[0]["kind"]:
        case "unread_answers":
            advice = f"If the blanks of {run} are errors or were cut off, run those subjects again."
            if figures["n_unrecognised"] >= figures["n_blank"]:
                advice = f"To read the answers of {run}, set extract for it, or list their spellings under [labels]."
            return NoticeText(f"For {run}, {verdicts.describe_unread_answers(figures)}.", advice)
        case "excluded_answers":
            sentences = [
                f"{notice['run']} gave an excluded choice in {format_count(notice['figures']['n_answers'], 'answer')}."
                for notice in notices
            ]
            sentences.append("These score 0, whereas a volunteer's vote for one is removed.")
            if figures["baselines"]:
                sentences.append(f"If those votes scored 0 too, {_describe_baseline_scores(figures['baselines'])}.")
            return NoticeText(" ".join(sentences))
        case "not_above_majority_class":
            names = [notice["run"] for notice in notices]
            return NoticeText(f"{verdicts.describe_majority_class_shortfall(names, figures['score'])}.")
        case _:
            return _describe_subgroup_clusters(campaign.settings.targets.columns.subgroup, notices)


def _describe_subgroup_clusters(column: str, notices: list[Json]) -> NoticeText:
    changes = [
        f"{notice['run']} against the {BASELINE_NAMES[row['versus']].lower()}, from"
        f" {row['verdict'].replace('_', ' ')} to {row['clustered_verdict'].replace('_', ' ')}"
        for notice in notices
        for row in notice["figures"]["verdicts"]
    ]
    if other_count := len(changes[verdicts.MAX_LISTED_MODELS :]):
        changes[verdicts.MAX_LISTED_MODELS :] = [f"and {other_count:,} more"]
    return NoticeText(
        f"The subjects are taken as independent. With a cluster for each {column}, these verdicts would change:"
        f" {'; '.join(changes)}.",
        f"If your claim should hold for another {column} too, name it under [targets], as in"
        f' columns = {{ cluster = "{column}" }}.',
    )


def describe_unmatched_drop(drop: Json) -> str:
    """Describe `drop`, a row of sql/staging/unmatched_drops.sql, for the terminal."""
    return " ".join(_describe_unmatched_drop(drop))


def _describe_unmatched_drop(drop: Json) -> NoticeText:
    quoted_values = [f'"{value}"' for value in drop["public_values"]]
    if other_count := drop["n_other_values"]:
        quoted_values.append(format_count(other_count, "other value" if quoted_values else "value"))
    spellings_text = join_words([f'"{value}"' for value in drop["spellings"]], "or")
    return NoticeText(
        f"[{drop['section']}] drop removed no row: no {drop['name']} is {spellings_text}.",
        f"That column holds {join_words(quoted_values)}.",
    )


def _describe_baseline_scores(rows: list[Json]) -> str:
    if rows[0]["score"] is None:
        return "no subject would be left to score"
    return " and ".join(
        f"the {BASELINE_NAMES[row['baseline']].lower()} would be {format_percent(row['score'])}"
        f" ({format_points(row['change'])} points)"
        for row in rows
    )


def _list_items(figures: Json) -> str:
    """Format what the macro summarize_counts gives."""
    names = [f"{item['name']} ({item['count']:,})" if item["count"] else item["name"] for item in figures["items"]]
    return ", ".join(names) + (f" and {figures['n_others']:,} more" if figures["n_others"] else "")
