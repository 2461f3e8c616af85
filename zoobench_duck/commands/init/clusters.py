"""Find the columns of the targets that look like clusters, for `init`."""

from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.config.settings import TargetColumns, Votes, normalize_column_name, to_list
from zoobench_duck.output.formatting import join_words
from zoobench_duck.readers.headers import read_header
from zoobench_duck.readers.samples import sample_table
from zoobench_duck.session.campaign_session import CampaignSession

SAMPLE_ROW_COUNT = 5000
MAX_SHOWN_COLUMNS = 6


def find_cluster_columns(session: CampaignSession, targets: dict[str, Any]) -> list[str]:
    """`targets` is the section [targets]. Return no column if it already names one, or has no table."""
    columns = msgspec.convert(targets.get("columns", {}), TargetColumns)
    if columns.cluster or "file" not in targets or "metadata_key" in targets:
        return []
    sheet_names = to_list(targets.get("sheets"))
    file = read_header(Path(targets["file"]), columns.list_required_names("target"), sheet_names=sheet_names)
    sample = sample_table(file, file.header, SAMPLE_ROW_COUNT)
    cells_by_key = {normalize_column_name(name): cells for name, cells in sample.items()}
    id_columns = [cells_by_key.get(normalize_column_name(name), []) for name in columns.subjects]
    used_keys = set(map(normalize_column_name, _list_used_columns(session.campaign.settings.votes, targets, columns)))
    session.bind_json(
        "input_clusters",
        {
            "subjects": ["|".join(cells) for cells in zip(*id_columns, strict=False)],
            "targets": cells_by_key.get(normalize_column_name(columns.target), []),
            "columns": [
                {"name": name, "cells": cells}
                for name, cells in sample.items()
                if name and normalize_column_name(name) not in used_keys
            ],
        },
    )
    return [row["name"] for row in session.fetch_table("input_clusters")]


def describe_cluster_columns(names: list[str]) -> str:
    quoted_names = [f'"{name}"' for name in names[:MAX_SHOWN_COLUMNS]]
    return (
        f"In the targets, subjects share values of {join_words(quoted_names)}. If such subjects rise and fall together,"
        " as those from one plate or camera do, the intervals are too narrow until you name that column"
        f" under [targets], as in columns = {{ cluster = {quoted_names[0]} }}."
    )


def _list_used_columns(votes: Votes, targets: dict[str, Any], columns: TargetColumns) -> list[str]:
    names = [columns.target, *to_list(columns.image)]
    if targets["file"] in to_list(votes.file):
        names += [votes.columns.choice, votes.columns.volunteer, votes.columns.id]
    return names
