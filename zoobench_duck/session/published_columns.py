"""The columns whose values are published: those of keep, drop, a subgroup or strata.

sql/checks/ refuses one that identifies people, by its name or by its values.
"""

from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.draw import DRAW_FILE
from zoobench_duck.config.settings import normalize_column_name, to_list


def list_published_columns(campaign: Campaign) -> list[dict[str, Any]]:
    """Return those that are not public in any case, as sql/staging/raw_published_columns.sql takes them."""
    settings = campaign.settings
    votes, targets = settings.votes, settings.targets
    columns = [
        {"name": row["name"], "role": role, "position": position, "spellings": row["spellings"]}
        for role, section in (("votes", votes), ("targets", targets))
        for position, row in enumerate(section.filters, 1)
    ]
    if targets.columns.subgroup:
        columns.append({"name": targets.columns.subgroup, "role": "subgroup"})
    if settings.selection and settings.selection.strata:
        columns.append({"name": settings.selection.strata, "role": "stratum"})
    # The ids of subjects and votes, and the labels, are published in any case.
    public = [*votes.columns.subjects, votes.columns.id, votes.columns.choice, *targets.columns.subjects]
    public += [targets.columns.target, "plurality", "AssignmentStatus", *to_list(settings.public_columns)]
    is_frozen = (campaign.directory / DRAW_FILE).exists()
    return [
        column | {"is_frozen": is_frozen}
        for column in columns
        if normalize_column_name(column["name"]) not in map(normalize_column_name, public)
    ]
