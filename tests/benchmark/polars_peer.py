"""The fastest peer: streaming Polars, with the SHA-256 on a second thread. It has no validation and no ledger."""

import hashlib
import mmap
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

directory = Path(sys.argv[1])
export = directory / "classifications.csv"


def compute_sha256():
    with export.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped_file:
        return hashlib.sha256(mapped_file).hexdigest()


digest_future = ThreadPoolExecutor(1).submit(compute_sha256)

import polars as pl  # noqa: E402 - hashing overlaps the import

cohort = pl.read_csv(directory / "targets.csv", infer_schema=False).rename({"subject_id": "subject_ids"})
choices_json_path = "$[?(@.task=='T1')].value"
# Each distinct annotations cell of a subject is parsed once.
counts = (
    pl.scan_csv(export, infer_schema=False)
    .filter((pl.col("workflow_id") == "7766") & pl.col("subject_ids").is_in(cohort["subject_ids"].implode()))
    .group_by("subject_ids", "annotations")
    .agg(vote_count=pl.len())
    .collect(engine="streaming")
)
cells = counts.select(pl.col("annotations").unique()).with_columns(
    choice=pl.col("annotations").str.json_path_match(choices_json_path + "[0].choice"),
    second_choice=pl.col("annotations").str.json_path_match(choices_json_path + "[1]"),
)
subjects = (
    counts.join(cells.filter(pl.col("second_choice").is_null() & pl.col("choice").is_not_null()), on="annotations")
    .group_by("subject_ids", "choice")
    .agg(pl.col("vote_count").sum())
    .join(cohort, on="subject_ids")
    .with_columns(is_correct=pl.col("choice") == pl.col("target"))
    .group_by("subject_ids")
    .agg(
        average_volunteer=pl.col("vote_count").filter("is_correct").sum() / pl.col("vote_count").sum(),
        plurality=pl.col("is_correct").filter(pl.col("vote_count") == pl.col("vote_count").max()).mean(),
    )
)
target_shares = cohort["target"].value_counts()["count"] / len(cohort)
print(
    subjects["average_volunteer"].mean(),
    subjects["plurality"].mean(),
    target_shares.dot(target_shares),
    digest_future.result(),
)
