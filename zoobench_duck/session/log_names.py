"""Name Inspect logs after their models. Their file names are timestamps, which tell a reader nothing."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from zoobench_duck.readers.inspect_logs import LogHeader

Result = dict[str, Any]
TIMESTAMP_PREFIX = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d")


def name_logs(logs: dict[str, LogHeader], configured_settings: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Return a name for each file in `logs`. Logs with equal settings get their file's stem as a suffix."""
    settings = {file: header.settings | configured_settings[file] for file, header in logs.items()}
    names = {file: _build_log_name(log_settings, list(settings.values())) for file, log_settings in settings.items()}
    name_counts = Counter(names.values())
    return {file: name if name_counts[name] == 1 else f"{name} {Path(file).stem}" for file, name in names.items()}


def _build_log_name(log_settings: dict[str, Any], all_settings: list[dict[str, Any]]) -> str:
    """Return the model's name, with the settings in which its logs among `all_settings` differ."""
    siblings = [sibling for sibling in all_settings if sibling["model"] == log_settings["model"]]
    distinguishing = [
        _format_setting(key, log_settings[key])
        for key in log_settings
        if any(sibling.get(key) != log_settings[key] for sibling in siblings)
    ]
    return f"{log_settings['model']} ({', '.join(distinguishing)})" if distinguishing else str(log_settings["model"])


def rename_logs_across_suite(comparisons: list[Result]) -> list[Result]:
    """Return `comparisons` with each log's name made distinct among the logs of all campaigns, not only its own."""
    logs_by_campaign = [_list_auto_named_logs(comparison["models"]) for comparison in comparisons]
    all_settings = [log["settings"] for logs in logs_by_campaign for log in logs]
    renamed = []
    for comparison, logs in zip(comparisons, logs_by_campaign, strict=True):
        names = {log["name"]: _build_log_name(log["settings"], all_settings) for log in logs}
        models = [model | {"name": names.get(model["name"], model["name"])} for model in comparison["models"]]
        ranking = [names.get(name, name) for name in comparison["ranking"]]
        notices = [notice | {"run": names.get(notice["run"], notice["run"])} for notice in comparison["notices"]]
        renamed.append(comparison | {"models": models, "ranking": ranking, "notices": notices})
    return renamed


def _list_auto_named_logs(models: list[Result]) -> list[Result]:
    logs = [
        model for model in models if TIMESTAMP_PREFIX.match(Path(model["file"]).name) and "model" in model["settings"]
    ]
    settings = [model["settings"] for model in logs]
    return [model for model in logs if model["name"] == _build_log_name(model["settings"], settings)]


def _format_setting(key: str, value: Any) -> str:
    label = key.replace("_", " ")
    if isinstance(value, bool):
        return label if value else f"no {label}"
    return f"{label} {value}"
