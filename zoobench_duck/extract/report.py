"""What the methodology note and the campaign page show."""

from typing import Any

from zoobench_duck.extract.comparison import build_comparison, fetch_comparison_facts
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_file import BASE_TABLES

NOTE_TABLES = ("comparison", "standings", "comparison_facts", "comparison_notices", "weighted_standing")
PAGE_TABLES = ("crowd_curve", "shown_classes", "subgroup_scores", "subject_cards")
PAGE_QUERIES = {
    "curve": "from crowd_curve",
    "frequencies": "from target_frequencies",
    "class_accuracy": """
        select *, format_percent(score) as percent from class_accuracy semi join shown_classes using (target)
    """,
    "confusion": """
        select * exclude (score), grade_score(score) as grade, format_percent(share) as percent
        from confusion semi join shown_classes using (target)
    """,
    "subgroups": "select *, format_percent(score) as percent from subgroup_scores",
    "images": "select distinct unnest(images) as name from subject_cards order by name",
}


def build_note_data(session: CampaignSession, baselines: Result) -> dict[str, Any]:
    (row_counts,) = session.fetch_table("row_counts")
    return {
        "result": baselines,
        "comparison": build_comparison(session, baselines) | {"facts": fetch_comparison_facts(session)},
        "weighted": session.fetch_table("weighted_standing"),
        "ledger": [row for row in session.fetch_table("ledger") if row["n_rows"]],
        "row_count": row_counts["n_rows"],
    }


def build_page_data(session: CampaignSession, baselines: Result) -> dict[str, Any]:
    data = build_note_data(session, baselines)
    session.build_tables(*PAGE_TABLES)
    data |= {name: session.fetch_rows(sql) for name, sql in PAGE_QUERIES.items()}
    data["subject_cards"] = session.fetch_json("subject_cards")
    data["steps"] = session.get_executed_sql(*BASE_TABLES, *NOTE_TABLES, *PAGE_TABLES)
    return data
