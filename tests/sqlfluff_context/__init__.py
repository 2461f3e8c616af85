"""The Jinja context in which sqlfluff renders the templates: a campaign that has every optional filter."""

from pathlib import Path
from types import SimpleNamespace

from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.sources import Source
from zoobench_duck.runner.templates import quote_identifier, quote_literal

SQLFLUFF_JINJA_FILTERS = {"identifier": quote_identifier, "literal": quote_literal}

_file = InputFile(Path(), "csv", header=("Subject ID",), columns={"subject": ("Subject ID",)})
files = [Source(_file, "votes_1", Path(), "csv", row_count=1)]
votes = SimpleNamespace(
    repeats="first",
    task=None,
    drop=True,
    exclude=True,
    versions=True,
    questions=True,
    since=True,
    until=True,
    live_only=True,
    exclude_volunteers=True,
)
vote_filters = target_filters = has_several_vote_files = has_targets = has_subgroups = takes_sets = True
scorer = SimpleNamespace(scale=["1", "2"], steps=1, separator=";")
targets_from = "gold"
has_target_filters = has_target_drops = has_published_columns = True
derives_targets = has_clusters = True
has_row_order = False


def list_dependent_steps(source, table, fixed_tables):
    return [SimpleNamespace(name="subject_scores", file="method/4_subject_scores.sql")]
