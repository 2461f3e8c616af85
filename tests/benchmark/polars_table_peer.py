"""The Polars peer for a table of votes. Like polars_peer.py, it hashes on a second thread and has no validation."""

import hashlib
import mmap
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

directory = Path(sys.argv[1])
table = directory / "votes.csv"


def compute_sha256():
    with table.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped_file:
        return hashlib.sha256(mapped_file).hexdigest()


digest_future = ThreadPoolExecutor(1).submit(compute_sha256)

import polars as pl  # noqa: E402 - hashing overlaps the import

cohort = pl.read_csv(directory / "targets.csv", infer_schema=False)
subjects = (
    pl.scan_csv(table, infer_schema=False)
    .group_by("subject_id", "choice")
    .agg(vote_count=pl.len())
    .join(cohort.lazy(), on="subject_id")
    .with_columns(is_correct=pl.col("choice") == pl.col("target"))
    .group_by("subject_id")
    .agg(
        average_volunteer=(pl.col("vote_count") * pl.col("is_correct")).sum() / pl.col("vote_count").sum(),
        plurality=pl.col("is_correct").filter(pl.col("vote_count") == pl.col("vote_count").max()).mean(),
    )
    .collect(engine="streaming")
)
target_shares = cohort["target"].value_counts()["count"] / len(cohort)
print(
    subjects["average_volunteer"].mean(),
    subjects["plurality"].mean(),
    target_shares.dot(target_shares),
    digest_future.result(),
)
