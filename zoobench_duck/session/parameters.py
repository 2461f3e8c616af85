"""Pass a campaign's settings to the SQL: as a choice of files, as Jinja's context, and as bound variables.

No other module passes a setting of scoring. loading.py binds what comes from the input files.
"""

from datetime import datetime
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.settings import Versions, to_list
from zoobench_duck.options import Options
from zoobench_duck.runner.runner import Runner
from zoobench_duck.session.published_columns import list_published_columns


def select_alternatives(campaign: Campaign, command: str) -> dict[str, str]:
    """Return, for each directory of alternatives in sql/, the one that applies."""
    return {
        "layout": "export" if campaign.settings.votes.task else "table",
        "targets_from": campaign.settings.targets.kind,
        "reference": campaign.method.name,
        "scorer": campaign.scorer.name,
        "shape": "set" if campaign.scorer.takes_sets else "one",
        "command": command,
    }


def build_template_context(campaign: Campaign) -> dict[str, Any]:
    """Return Jinja's context. A step that reads files gets its own `files`."""
    settings = campaign.settings
    return {
        "votes": settings.votes,
        "vote_filters": settings.votes.filters,
        "target_filters": settings.targets.filters,
        "has_row_order": campaign.has_row_order,
        "has_several_vote_files": len(to_list(settings.votes.file)) > 1,
        "has_targets": campaign.method.has_targets,
        "derives_targets": campaign.method.derives_targets,
        "targets_from": settings.targets.kind,
        "scorer": settings.scorer,
        "takes_sets": campaign.scorer.takes_sets,
        "has_subgroups": bool(settings.targets.columns.subgroup),
        "has_clusters": bool(settings.targets.columns.cluster),
        "has_target_filters": bool(settings.targets.filter_columns) and settings.targets.kind != "unlisted",
        "has_target_drops": bool(settings.targets.drop) and settings.targets.kind != "unlisted",
        "has_published_columns": bool(list_published_columns(campaign)),
        "files": [],
    }


def bind_settings(runner: Runner, campaign: Campaign, options: Options, command: str, is_resaved: bool) -> None:
    """`command` is that of the session. `is_resaved` says that R or pandas rewrote an export."""
    votes, targets = campaign.settings.votes, campaign.settings.targets
    needs_targets = campaign.method.has_independent_targets and not campaign.lacks_targets and command != "prepare"
    runner.bind_json("parameters", _build_parameters_row(campaign, command, is_resaved))
    runner.bind_json("tasks", votes.tasks)
    runner.bind_json("vote_filters", votes.filters)
    runner.bind_json("target_filters", targets.filters)
    runner.bind_json("published_columns", list_published_columns(campaign) if options.checks_privacy else [])
    runner.bind_json("needs_targets", needs_targets)
    runner.bind_json("max_crowd", options.max_crowd)
    runner.bind_text("metadata_key", targets.metadata_key or "")


def _build_parameters_row(campaign: Campaign, command: str, is_resaved: bool) -> dict[str, Any]:
    """Return the one row of sql/parameters.sql."""
    settings, method = campaign.settings, campaign.method
    votes, targets = settings.votes, settings.targets
    versions = votes.versions or Versions()
    is_pool = command == "prepare"
    return {
        "campaign": campaign.name,
        "title": campaign.title,
        "is_synthetic": settings.synthetic,
        "source": targets.source,
        "notes": targets.notes,
        "method": method.name,
        "has_targets": method.has_targets,
        "has_independent_targets": method.has_independent_targets,
        "repeats": votes.repeats,
        "live_only": votes.live_only,
        "is_frozen": campaign.draw is not None or command == "freeze",
        "needs_decisions": campaign.draw is None,
        "is_fixed_panel": votes.fixed_panel,
        "min_consensus": settings.min_consensus,
        "scorer": campaign.scorer.name,
        "scale": settings.scorer.scale,
        "is_equality": campaign.scorer.is_equality,
        "gives_fractions": campaign.scorer.gives_fractions,
        "is_export": bool(votes.task),
        "is_resaved": is_resaved,
        "workflow": votes.workflow,
        "task": votes.task,
        "shortcuts": to_list(votes.shortcut),
        "ignored_shortcuts": to_list(votes.ignore_shortcut),
        "questions": to_list(votes.questions),
        "exclusions": votes.exclude,
        "min_version": versions.min,
        "max_version": versions.max,
        "since": votes.since or datetime.min,
        "until": votes.until or datetime.max,
        "needs_shared_label": not is_pool,
        "needs_votes": targets.unvoted == "error" and targets.kind != "unlisted" and not is_pool,
        "labels": [{"label": label, "spellings": spellings} for label, spellings in settings.labels.items()],
    }
