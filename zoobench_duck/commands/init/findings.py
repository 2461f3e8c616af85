"""Inspect all rows of the vote files, for `init`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.commands.init import clusters, questions
from zoobench_duck.commands.init.questions import Question
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.settings import Settings
from zoobench_duck.errors import InputError
from zoobench_duck.options import Options
from zoobench_duck.output import terminal
from zoobench_duck.output.formatting import format_count
from zoobench_duck.output.toml import format_setting, wrap_comment
from zoobench_duck.session.campaign_session import CampaignSession, Row
from zoobench_duck.session.loading import load_files, load_inputs

MAX_SHOWN_CHOICES = 10
MAX_SUGGESTED_LABELS = 200
NO_VOLUNTEERS_NOTICE = (
    "No volunteer is named, so repeats cannot be seen. If a column names them: --column volunteer=NAME"
)
OTHER_PROJECT_NOTICE = (
    "None of these answers is among the labels that --like copied, so those rules are for another project. Run init"
    " again without --like, or replace [labels] and exclude in campaign.toml."
)
SET_SCORER_COMMENT = (
    "To score each vote as a set, uncomment this. same_set asks for exactly the target's labels, and overlap"
    " gives partial credit."
)


@dataclass(frozen=True)
class Findings:
    text: list[str]
    settings: dict[str, Any]
    """The settings of [votes] that the files determine."""
    questions: list[Question]
    suggested_labels: list[str]
    suggested_scorer: list[str]
    suggested_cluster: list[str]
    """These suggestions are comment lines for campaign.toml."""


def build_campaign(raw_settings: dict[str, Any]) -> Campaign:
    """Return a campaign that has no directory yet. Its paths are relative to the working directory."""
    try:
        return Campaign("init", Path(), msgspec.convert(raw_settings, Settings), Path(), Path())
    except msgspec.ValidationError as error:
        raise InputError(f"the options conflict: {str(error).partition(' - at')[0]}.") from None


def inspect_votes(raw_settings: dict[str, Any], options: Options) -> Findings:
    votes = raw_settings["votes"]
    rules: dict[str, Any] = {key: raw_settings[key] for key in ("labels", "scorer") if key in raw_settings}
    is_export = "task" in votes
    text: list[str] = []
    inferred_settings: dict[str, Any] = {}
    open_questions: list[Question] = []
    indexes: list[Row] = []
    placeholder_task = {"task": "?"} if is_export else {}
    with CampaignSession(build_campaign({"votes": votes | placeholder_task, **rules}), options, "init") as session:
        path = session.vote_files[0].path
        if is_export:
            tasks = _list_export_tasks(session)
            inferred_settings = _select_workflow_and_task(tasks, votes, path)
            session.switch_task(build_campaign({"votes": votes | inferred_settings, **rules}))
            text += [
                _format_tasks(tasks),
                f"Using workflow {inferred_settings['workflow']}, task {inferred_settings['task']}.",
            ]
            load_inputs(session, "input_counts")
            open_questions = _build_export_questions(session)
            indexes = session.fetch_table("input_indexes")
        else:
            load_inputs(session, "input_counts")
        (counts,) = session.fetch_table("input_counts")
        choices = session.fetch_table("input_choices")
        cluster_columns = clusters.find_cluster_columns(session, raw_settings["targets"])
    # With targets, cells such as [0, 10] may yet prove to be choices.
    if (
        not choices
        and not indexes
        and not counts["n_multi_choice_votes"]
        and (is_export or "file" not in raw_settings["targets"])
    ):
        raise InputError(f"{path}: the file contains no vote that can be scored. Check the file and options.")
    if choices:
        text += _format_summary(counts, choices)
    if choices and raw_settings.get("labels") and not any(row["choice"] in raw_settings["labels"] for row in choices):
        text.append(terminal.wrap_paragraphs(OTHER_PROJECT_NOTICE))
    scorer_comments = []
    if counts["suggests_sets"]:
        text.append(terminal.wrap_paragraphs(_describe_multiple_choices(counts["n_multi_choice_votes"])))
        scorer_comments = [*wrap_comment(SET_SCORER_COMMENT), "[scorer]", format_setting("name", "same_set")]
    if counts["needs_repeats_setting"] and "repeats" not in votes:
        open_questions.append(questions.build_repeats_question(counts["n_repeats"]))
    label_comments = _suggest_index_labels(indexes) if indexes and not choices else _suggest_labels(choices)
    cluster_comments = []
    if cluster_columns:
        suggestion = clusters.describe_cluster_columns(cluster_columns)
        text.append(terminal.wrap_paragraphs(suggestion))
        cluster_comments = wrap_comment(suggestion)
    return Findings(text, inferred_settings, open_questions, label_comments, scorer_comments, cluster_comments)


def _list_export_tasks(session: CampaignSession) -> list[Row]:
    """Load the export with the answers to every task, since none is chosen yet."""
    session.bind_json("tasks", None)
    load_files(session, "raw_vote_lines", "votes", session.vote_files)
    return session.fetch_table("input_tasks")


def _build_export_questions(session: CampaignSession) -> list[Question]:
    votes = session.campaign.settings.votes
    task = votes.task or ""
    open_questions = [questions.build_shortcut_question(row, task) for row in session.fetch_table("input_shortcuts")]
    if not votes.questions and (wordings := session.fetch_table("wordings")):
        open_questions.append(questions.build_wordings_question(wordings, task))
    if votes.live_only is None and (vote_count := session.fetch_table("input_counts")[0]["n_early_votes"]):
        open_questions.append(questions.build_launch_question(vote_count))
    return open_questions


def _select_workflow_and_task(tasks: list[Row], votes: dict[str, Any], path: Path) -> dict[str, Any]:
    """Return the workflow and task that `votes` names, or the only ones in `tasks`. Raise InputError if ambiguous."""
    remaining_tasks = [row for row in tasks if not row["is_drawing"]]
    drawing_tasks = {
        row["task"] for row in tasks if row["is_drawing"] and votes.get("workflow") in (None, row["workflow"])
    }
    scorable_tasks = {row["task"] for row in remaining_tasks if votes.get("workflow") in (None, row["workflow"])}
    if drawing_tasks and (not scorable_tasks or votes.get("task") in drawing_tasks - scorable_tasks):
        raise InputError(
            f"{path}: task {votes.get('task') or min(drawing_tasks)} contains drawings, which cannot be scored. Use"
            " the export of a workflow with a question, survey or dropdown, or choose such a task with --task."
            f"\n\n{_format_tasks(tasks)}"
        )
    if not remaining_tasks:
        raise InputError(f"{path}: no row contains an answer that could be a vote. Check the file.")
    selected = {}
    for key in ("workflow", "task"):
        candidates = sorted({row[key] for row in remaining_tasks})
        requested = votes.get(key)
        if requested and requested not in candidates:
            raise InputError(f"{path}: there is no {key} {requested}. Choose with --{key}.\n\n{_format_tasks(tasks)}")
        if not requested and len(candidates) > 1:
            raise InputError(
                f"{path}: the export has {len(candidates)} {key}s that can be scored."
                f" Choose with --{key}.\n\n{_format_tasks(tasks)}"
            )
        selected[key] = requested or candidates[0]
        remaining_tasks = [row for row in remaining_tasks if row[key] == selected[key]]
    return selected


def _format_tasks(tasks: list[Row]) -> str:
    rows = []
    for row in tasks:
        frequent_choices = "drawings, which cannot be scored" if row["is_drawing"] else row["frequent_choices"]
        rows.append([row["workflow"], row["versions"], row["task"], f"{row['n_items']:,}", frequent_choices])
    return terminal.format_table(["Workflow", "Versions", "Task", "Answers", "Commonest"], rows)


def _format_summary(counts: Row, choices: list[Row]) -> list[str]:
    frequent_choices = [(row["choice"], f"{row['n_votes']:,}") for row in choices[:MAX_SHOWN_CHOICES]]
    parts = [
        terminal.format_table(["Commonest answers", "Votes"], frequent_choices),
        f"{format_count(counts['n_votes'], 'vote')} on {format_count(counts['n_subjects'], 'subject')};"
        f" {format_count(counts['n_repeats'], 'repeat')} by the same volunteer;"
        f" {format_count(counts['n_gold'], 'gold-mode vote')} (left out).",
    ]
    if not counts["n_volunteers"]:
        parts.append(NO_VOLUNTEERS_NOTICE)
    return parts


def _describe_multiple_choices(vote_count: int) -> str:
    return (
        f"Left out: {format_count(vote_count, 'vote')} with several choices, which tend to be on the hard subjects."
        " To score them, choose same_set or overlap under [scorer] in campaign.toml, or with --scorer."
    )


def _suggest_labels(choices: list[Row]) -> list[str]:
    lines = ["The choices found. To declare a vocabulary, keep the current ones, each with its other spellings."]
    return [*lines, "[labels]", *(format_setting(row["choice"], []) for row in choices[:MAX_SUGGESTED_LABELS])]


def _suggest_index_labels(indexes: list[Row]) -> list[str]:
    lines = [
        "The answers are raw indexes: 0 is the task's first option. Give each its label, and uncomment.",
        "[labels]",
    ]
    return lines + [
        format_setting(f"Option {row['answer_index']}", [row["answer_index"]]) for row in indexes[:MAX_SUGGESTED_LABELS]
    ]
