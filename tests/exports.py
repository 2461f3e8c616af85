"""Write synthetic Zooniverse classification exports, for tests, benchmarks and the bundled campaigns."""

import csv
import json

EXPORT_HEADER = [
    "classification_id",
    "user_name",
    "user_id",
    "user_ip",
    "workflow_id",
    "workflow_name",
    "workflow_version",
    "created_at",
    "gold_standard",
    "expert",
    "metadata",
    "annotations",
    "subject_data",
    "subject_ids",
]


def format_compact_json(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def build_question(value, task="T1"):
    return {"task": task, "task_label": "Which is it?", "value": value}


def build_survey(*choices, task="T1"):
    return {"task": task, "value": [{"choice": choice, "answers": {}, "filters": {}} for choice in choices]}


def build_shortcut(label, task="T9"):
    return {"task": task, "task_label": None, "value": [label]}


def build_row(subject, *annotations, **cells):
    """Return one classification. A string in `annotations` is an answer to question T1. `cells` override columns."""
    tasks = [build_question(annotation) if isinstance(annotation, str) else annotation for annotation in annotations]
    return {
        "user_ip": "0123456789abcdef0123",
        "workflow_id": 7,
        "workflow_name": "Made up",
        "workflow_version": "12.10",
        "created_at": "2024-03-05 10:11:12 UTC",
        "metadata": '{"live_project":true}',
        "annotations": format_compact_json(tasks),
        "subject_data": format_compact_json({subject_id: {"retired": None} for subject_id in str(subject).split(";")}),
        "subject_ids": subject,
        **cells,
    }


def parse_survey_choices(annotations_json, task):
    """Return the choices of the survey `task` in an export's annotations cell."""
    annotations = [annotation for annotation in json.loads(annotations_json) if annotation["task"] == task]
    return [selection["choice"] for annotation in annotations for selection in annotation["value"]]


def write_export(path, rows, header=EXPORT_HEADER, **dialect):
    """Write `rows` to `path`. A row without a classification_id or a user_name gets a unique one."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, header, extrasaction="ignore", **{"lineterminator": "\n", **dialect})
        writer.writeheader()
        writer.writerows(
            {"classification_id": 1000 + index, "user_name": f"login-{index}", **cells}
            for index, cells in enumerate(rows)
        )
    return path
