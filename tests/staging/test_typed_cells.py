"""Parquet files and DataFrames give the same results as the equivalent CSV."""

from decimal import Decimal

import duckdb
import pytest

import zoobench_duck
from tests.conftest import compute_scores, replace_in_file, run_cli, run_cli_expecting_error
from zoobench_duck import InputError

numpy, pandas, polars, pyarrow = map(pytest.importorskip, ("numpy", "pandas", "polars", "pyarrow"))
parquet = pytest.importorskip("pyarrow.parquet")

VOTES = {"subject_id": [1, 1, 1, 2, 2], "choice": ["cat", "cat", "dog", "cat", "dog"]}
TARGETS = {"subject_id": [1, 2], "target": ["cat", "dog"]}
RUN_WITH_TARGET_COLUMN = {
    "subject_id": [1, 2],
    "info": [{"a": [1]}, {"a": [2]}],
    "Answer": ["cat", "dog"],
    "answer": ["cat"] * 2,
}


@pytest.mark.slow
@pytest.mark.parametrize("create_frame", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_frame_columns_that_differ_in_case_remain_distinct(create_frame):
    frames = [create_frame(table) for table in (VOTES, TARGETS, RUN_WITH_TARGET_COLUMN)]
    assert zoobench_duck.score(*frames, columns={"answer": "answer"})["models"][0]["score"] == 0.5
    assert zoobench_duck.score(*frames, columns={"answer": "Answer"})["models"][0]["score"] == 1
    with pytest.raises(InputError, match='two columns are named "answer"'):
        zoobench_duck.score(*frames)


def test_a_frame_with_duplicate_column_names_is_rejected():
    votes = pandas.concat([pandas.DataFrame({"choice": ["dog"] * 5}), pandas.DataFrame(VOTES)], axis=1)
    with pytest.raises(InputError, match='two columns are named "choice"'):
        zoobench_duck.score(votes, pandas.DataFrame(TARGETS))


@pytest.mark.slow
@pytest.mark.parametrize("file_name", ["m.parquet", "m.csv", "m.jsonl"])
def test_file_columns_that_differ_in_case_remain_distinct(create_campaign, file_name):
    directory = create_campaign(
        {1: ["cat"], 2: ["dog"]}, {1: "cat", 2: "dog"}, suffix_toml=f'[[runs]]\nfile = "{file_name}"'
    )
    parquet.write_table(pyarrow.table(RUN_WITH_TARGET_COLUMN), directory / "m.parquet")
    pandas.DataFrame(RUN_WITH_TARGET_COLUMN).to_csv(directory / "m.csv", index=False)
    pandas.DataFrame(RUN_WITH_TARGET_COLUMN).to_json(directory / "m.jsonl", orient="records", lines=True)
    run_cli("compute", directory)
    assert 'name it exactly under columns: "Answer" or "answer"' in run_cli_expecting_error("compare", directory)
    replace_in_file(
        directory / "campaign.toml", "[[runs]]", '[[runs]]\ncolumns = { answer = "answer", response = "Answer" }'
    )
    assert zoobench_duck.compare(directory)["models"][0]["score"] == 0.5


@pytest.mark.slow
def test_sets_tuples_and_arrays_are_read_as_label_sets():
    for choices, targets in (
        ([{1, 2}, {2}], [(1, 2), frozenset({2, 3})]),
        ([list(numpy.array(["a", "c"])), "c"], [numpy.array(["a", "c"]), ["c", "d"]]),
    ):
        frames = [pandas.DataFrame({"subject_id": [1, 2], "choice": choices, "target": targets})] * 2
        assert compute_scores(zoobench_duck.score(*frames, scorer="overlap")).average_volunteer == 0.75


@pytest.mark.slow
def test_cells_of_any_type_keep_their_values():
    decimals = [Decimal(text) for text in ("1", "1", "0.125", "1", "0.125")]
    float32_values = numpy.array([1, 1, 0.1, 1, 0.1], dtype="float32")
    large_id_columns = {"volunteer": [2**70 + index for index in range(5)], "vote_id": range(5)}
    for create_frame, vote_columns, target_columns, settings in (
        (pandas.DataFrame, {"choice": decimals}, {"target": [1, 0.125]}, {}),
        (pyarrow.table, {"choice": decimals}, {"target": [1, 0.125]}, {}),
        (pandas.DataFrame, {"choice": pandas.Categorical(float32_values)}, {"target": [1, 0.1]}, {}),
        (pandas.DataFrame, {"choice": pandas.Series(list(float32_values), dtype=object)}, {"target": [1, 0.1]}, {}),
        (lambda table: duckdb.from_arrow(pyarrow.table(table)), {}, {}, {}),
        (pandas.DataFrame, {"classifiedBy": ["human"] * 5}, {}, {"keep": {"classifiedBy": "human"}}),
        (pandas.DataFrame, large_id_columns, {}, {"repeats": "first"}),
        (polars.DataFrame, large_id_columns, {}, {"repeats": "first"}),
        (pandas.DataFrame, {}, {"bin": pandas.cut([1, 5], 2)}, {"columns": {"subgroup": "bin"}}),
        (pandas.DataFrame, {"unused": pandas.period_range("2020", periods=5), 7: [1j] * 5}, {}, {}),
    ):
        votes, targets = create_frame(VOTES | vote_columns), create_frame(TARGETS | target_columns)
        result = zoobench_duck.score(votes, targets, **settings)
        assert compute_scores(result).average_volunteer == pytest.approx((2 / 3 + 1 / 2) / 2)


def test_a_missing_subject_id_is_rejected(create_campaign):
    votes = polars.DataFrame({"subject_id": [1.0, 1.0, float("nan"), float("nan")], "choice": ["cat"] * 4})
    with pytest.raises(InputError, match="a vote has no subject id"):
        zoobench_duck.score(votes, method="leave_one_out")
    directory = create_campaign({1: ["A", "B"], "NA": ["A", "A"]}, None, prefix_toml='method = "leave_one_out"')
    assert "line 4 and 5: a vote has the subject id NA" in run_cli_expecting_error("compute", directory)
