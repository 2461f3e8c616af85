import bz2
import json
import lzma
import math
import re
from pathlib import Path
from typing import NamedTuple

import duckdb
import pytest

from tests.conftest import (
    REPOSITORY_ROOT,
    query_rows,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
    run_duckdb_shell,
)
from tests.made_up import write_rows

VOTES = {1: ["Resistant"], 2: ["Sensitive"], 3: ["Sensitive"]}
TARGETS = {1: "Resistant", 2: "Sensitive", 3: "Sensitive"}


class ModelSummary(NamedTuple):
    score: float
    blank_count: int
    unrecognised_count: int


def compare_models(directory, *flags):
    """Run `compute`, then `compare` with `flags`, and return the comparison's models."""
    run_cli("compute", directory)
    return json.loads(run_cli("compare", directory, "--json", *flags).stdout)["models"]


def summarize_model(model):
    """Return the summary of `model`. Its `score` compares approximately."""
    return ModelSummary(pytest.approx(model["score"]), model["n_blank"], model["n_unrecognised"])


@pytest.mark.slow
def test_blank_and_unrecognised_answers_score_0_and_count_in_the_denominator(create_campaign):
    answers = {1: "Not Resistant", 2: " sensitive", 3: "", 9: "x"}
    (model,) = compare_models(create_campaign(VOTES, TARGETS, runs={"m": answers}))
    assert summarize_model(model) == ModelSummary(score=1 / 3, blank_count=1, unrecognised_count=1)


@pytest.mark.slow
def test_epochs_are_averaged_within_the_subject(create_campaign):
    rows = [
        ["subject_id", "epoch", "answer"],
        [1, 1, "Resistant"],
        [1, 2, "Sensitive"],
        [2, 1, "Sensitive"],
        [3, 1, "Sensitive"],
    ]
    directory = create_campaign(VOTES, TARGETS, runs={"m": rows})
    run_cli("compute", directory)
    message = run_cli_expecting_error("compare", directory)
    assert "subject 2 has only 1 of 2 epochs" in message

    run_toml = '[[runs]]\nfile = "runs/m.csv"\nmissing = "wrong"'
    (model,) = compare_models(create_campaign(VOTES, TARGETS, runs={"m": rows}, suffix_toml=run_toml))
    assert summarize_model(model) == ModelSummary(score=0.5, blank_count=2, unrecognised_count=0)

    complete_rows = [*rows, [2, 2, "Sensitive"], [3, 2, "Sensitive"]]
    (model,) = compare_models(create_campaign(VOTES, TARGETS, runs={"m": complete_rows}))
    assert model["score"] == pytest.approx(2.5 / 3)


@pytest.mark.slow
def test_a_run_entry_sets_missing_date_and_settings(create_campaign):
    run_toml = """
[[runs]]
name = "Mine"
file = "runs/m.csv"
missing = "wrong"
date = 2026-10-01
settings = { tutorial = true }
"""
    directory = create_campaign(VOTES, TARGETS, suffix_toml=run_toml, runs={"m": {1: "Resistant"}})
    (model,) = compare_models(directory)
    assert summarize_model(model) == ModelSummary(score=1 / 3, blank_count=2, unrecognised_count=0)
    assert model["date"] == "2026-10-01"
    assert model["settings"] == {"tutorial": True}
    output = run_cli("compare", directory).stdout
    assert "Mine: Run on 2026-10-01, with the tutorial." in output
    assert re.search(r"Average volunteer.*Permutation reference.*Mine .*cannot tell.*can detect", output, re.S)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "expected_message"),
    [
        ({1: "Resistant", 3: "x"}, 'run "bad": subject 2 has no answer'),
        (
            [["subject_id", "answer"], [1, "Resistant"], [2, "Sensitive"], [3, "Sensitive"], [1, "Resistant"]],
            'line 2 and 5: run "bad": there are 2 answers for subject 1',
        ),
        ({1: "B", 2: "B", 3: "B"}, 'no answer is a label (one is "B")'),
        (TARGETS | {"1.2E+07": "x"}, "a spreadsheet rounded"),
        ([["subject_id", "label"]], 'no column is named "answer"'),
    ],
)
def test_an_invalid_run_fails_compare_but_not_compute(create_campaign, answers, expected_message):
    directory = create_campaign(VOTES, TARGETS, runs={"bad": answers, "good": TARGETS})
    (model,) = compare_models(directory, "--run", "good")
    assert model["score"] == 1
    assert expected_message in run_cli_expecting_error("compare", directory)


@pytest.mark.slow
def test_runs_in_json_lines_and_json_arrays(create_campaign):
    run_toml = '[[runs]]\nfile = "deep.jsonl"\ncolumns = { subject = "id", answer = "$.out[0].label" }'
    directory = create_campaign(VOTES, TARGETS, suffix_toml=run_toml)
    lines = [json.dumps({"ID": subject_id, "out": [{"label": target}]}) for subject_id, target in TARGETS.items()]
    (directory / "deep.jsonl").write_text("\ufeff" + "\r\n\r\n".join(lines), encoding="utf-8")
    (directory / "runs").mkdir()
    records = [{"subject_id": subject_id, "answer": target} for subject_id, target in TARGETS.items()]
    (directory / "runs/list.json").write_text(json.dumps(records, indent=1))
    assert [(model["name"], model["score"]) for model in compare_models(directory)] == [("deep", 1), ("list", 1)]
    replace_in_file(directory / "campaign.toml", "$.out[0]", "$.out[")
    assert "JSON path" in run_cli_expecting_error("compare", directory)
    (directory / "deep.jsonl").write_text(lines[0] + "\n" + lines[1][:-3])
    assert "deep.jsonl, line 2: this is not a complete JSON object" in run_cli_expecting_error("compare", directory)


def test_missing_unknown_and_duplicate_runs_are_rejected(create_campaign):
    assert "has no runs" in run_cli_expecting_error("compare", create_campaign(VOTES, TARGETS))
    directory = create_campaign(VOTES, TARGETS, runs={"model": TARGETS})
    run_cli("compute", directory)
    assert 'Did you mean "model"' in run_cli_expecting_error("compare", directory, "--run", "modl")
    write_rows(directory / "runs/model.tsv", [["subject_id"]])
    assert 'the name "model" is used by 2 runs' in run_cli_expecting_error("compare", directory)


@pytest.mark.slow
@pytest.mark.parametrize("prediction_column", ["prediction", "Model Output", "response"])
def test_an_answer_column_that_may_hold_the_targets_must_be_declared(create_campaign, prediction_column):
    rows = [
        ["subject_id", "answer", prediction_column],
        [1, "Resistant", "Resistant"],
        [2, "Sensitive", "Resistant"],
        [3, "Sensitive", "Resistant"],
    ]
    directory = create_campaign(VOTES, TARGETS, runs={"m": rows})
    run_cli("compute", directory)
    assert f'columns = {{ answer = "{prediction_column}" }}' in run_cli_expecting_error("compare", directory)
    for column_name, expected_score in ((prediction_column, 1 / 3), ("answer", 1)):
        run_toml = f'[[runs]]\nfile = "runs/m.csv"\ncolumns = {{ answer = "{column_name}" }}'
        (model,) = compare_models(create_campaign(VOTES, TARGETS, runs={"m": rows}, suffix_toml=run_toml))
        assert model["score"] == pytest.approx(expected_score)


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize(("cell", "is_rival"), [("1", True), ("I would say **2**.", True), ("0.1", False)])
def test_a_perfect_run_stops_only_if_another_column_names_a_label(create_campaign, extension, cell, is_rival):
    targets = {subject_id: 1 + subject_id % 2 for subject_id in range(30)}
    directory = create_campaign({subject_id: [target] for subject_id, target in targets.items()}, targets)
    (directory / "runs").mkdir()
    duckdb.execute(
        "copy (select range as subject_id, 1 + range % 2 as answer, $1 as gpt4, 0.97 as confidence from range(30))"
        f" to '{directory}/runs/m.{extension}'",
        [cell],
    )
    if is_rival:
        run_cli("compute", directory)
        assert 'columns = { answer = "gpt4" }' in run_cli_expecting_error("compare", directory)
    else:
        assert compare_models(directory)[0]["score"] == 1


VERBOSE_ANSWERS = {
    1: "ANSWER: Sensitive\nNo, wait.\nANSWER: Resistant",
    2: "Sensitive",
    3: "I would say\nANSWER: sensitive.",
}


@pytest.mark.slow
def test_the_verdict_on_a_verbose_model_reports_its_unrecognised_answers(create_campaign):
    directory = create_campaign(VOTES, TARGETS, runs={"m": VERBOSE_ANSWERS})
    (model,) = compare_models(directory)
    assert model["unread"]["share"] == pytest.approx(2 / 3)
    run_cli("report", directory, "-o", "note.md")
    expected_pattern = (
        r"m \(33.3%\) [^;]*volunteer[^;]*, but 66.7% of its answers are blank or unrecognised[^;]*I would say"
    )
    for output in (run_cli("compare", directory).stdout, Path("note.md").read_text(encoding="utf-8")):
        assert re.search(expected_pattern, " ".join(output.split()))
    assert "set extract" in run_cli("compare", directory).stdout
    assert "set extract" not in Path("note.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_space_in_extract_matches_a_no_break_space(create_campaign):
    answers = {1: "ANSWER:\xa0Resistant", 2: "ANSWER:\u202fSensitive", 3: "ANSWER: Sensitive"}
    run_toml = "[[runs]]\nfile = 'runs/m.csv'\nextract = 'ANSWER: (.+)'"
    (model,) = compare_models(create_campaign(VOTES, TARGETS, runs={"m": answers}, suffix_toml=run_toml))
    assert summarize_model(model) == ModelSummary(score=1, blank_count=0, unrecognised_count=0)


@pytest.mark.slow
def test_extract_uses_only_the_last_match_and_requires_one_group(create_campaign):
    run_toml = "[[runs]]\nfile = 'runs/m.csv'\nextract = 'ANSWER: (.+)'"
    directory = create_campaign(VOTES, TARGETS, runs={"m": VERBOSE_ANSWERS}, suffix_toml=run_toml)
    (model,) = compare_models(directory)
    assert summarize_model(model) == ModelSummary(score=2 / 3, blank_count=0, unrecognised_count=1)
    script = run_cli("sql", directory, "model_scores").stdout
    assert run_duckdb_shell(script) == query_rows(directory, "from model_scores")
    for invalid_pattern in ("(A): (.+)", "A: .+", "A: (.+"):
        run_toml = f"[[runs]]\nfile = 'runs/m.csv'\nextract = '{invalid_pattern}'"
        directory = create_campaign(VOTES, TARGETS, runs={"m": VERBOSE_ANSWERS}, suffix_toml=run_toml)
        run_cli("compute", directory)
        message = run_cli_expecting_error("compare", directory)
        assert f"extract = '{invalid_pattern}' is not a regular expression with exactly one capture group" in message


@pytest.mark.slow
def test_an_excluded_answer_scores_0_and_is_counted(create_campaign):
    directory = create_campaign(
        {1: ["A", "X"], 2: ["B"]}, {1: "A", 2: "B"}, votes_toml='exclude = "X"', runs={"m": {1: "x", 2: "B"}}
    )
    (model,) = compare_models(directory)
    assert summarize_model(model) == ModelSummary(score=0.5, blank_count=0, unrecognised_count=0)
    assert model["n_excluded"] == 1
    assert "m gave an excluded choice in 1 answer" in run_cli("compare", directory).stdout


@pytest.mark.slow
def test_compressed_runs_and_nan_literals_are_read_and_skipped_files_are_reported(create_campaign):
    directory = create_campaign(VOTES, TARGETS, runs={"a": TARGETS})
    csv_content = (directory / "runs/a.csv").read_bytes()
    records = [{"subject_id": subject_id, "answer": target, "cost": math.nan} for subject_id, target in TARGETS.items()]
    jsonl_content = "\n".join(map(json.dumps, records)).encode()
    (directory / "runs/b.csv.bz2").write_bytes(bz2.compress(csv_content))
    (directory / "runs/c.jsonl.xz").write_bytes(lzma.compress(jsonl_content))
    (directory / "runs/d.txt").write_bytes(csv_content)
    (directory / "runs/e.csv.zst").write_bytes(b"x")
    assert [(model["name"], model["score"]) for model in compare_models(directory)] == [("a", 1), ("b", 1), ("c", 1)]
    assert re.findall(r"runs/(\S+) is not read", run_cli("compare", directory).stdout) == ["d.txt", "e.csv.zst"]


def read_documented_run_toml(run_name):
    """Return the [[runs]] entry of docs/runs.md whose name is `run_name`."""
    page = (REPOSITORY_ROOT / "docs/runs.md").read_text()
    return re.search(rf'\[\[runs]]\nname = "{run_name}"\n.*?(?=\n\n|\n```)', page, re.S).group()


def score_documented_run(create_campaign, run_name, lines):
    """Write `lines` to the file of the documented run `run_name`, and return the model's summary."""
    run_toml = read_documented_run_toml(run_name)
    directory = create_campaign(VOTES, TARGETS, suffix_toml=run_toml)
    file_name = re.search(r'file = "(?P<file_name>.*)"', run_toml)["file_name"]
    (directory / file_name).write_text("\n".join(lines))
    (model,) = compare_models(directory)
    return summarize_model(model)


@pytest.mark.slow
def test_the_documented_openai_batch_entries(create_campaign):
    pytest.importorskip("openai")
    from openai.types.chat import ChatCompletion
    from openai.types.responses import Response

    def build_chat_completion(text):
        choice = {
            "index": 0,
            "finish_reason": "stop",
            "message": {"role": "assistant", "content": text, "refusal": None if text else "No."},
        }
        completion = {"id": "x", "object": "chat.completion", "created": 0, "model": "made-up", "choices": [choice]}
        return ChatCompletion.model_validate(completion).model_dump(mode="json")

    def build_response(text):
        if text:
            part = {"type": "output_text", "text": text, "annotations": []}
        else:
            part = {"type": "refusal", "refusal": "No."}
        response = {
            "id": "x",
            "object": "response",
            "output": [
                {"type": "reasoning", "id": "r", "summary": []},
                {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]},
            ],
            "created_at": 0,
            "model": "made-up",
            "parallel_tool_calls": False,
            "tool_choice": "none",
            "tools": [],
        }
        return Response.model_validate(response).model_dump(mode="json")

    for run_name, build_body in (
        ("OpenAI chat batch", build_chat_completion),
        ("OpenAI responses batch", build_response),
    ):
        records = [
            {"custom_id": "1", "response": {"body": build_body("Resistant")}},
            {"custom_id": "2", "response": {"body": build_body(None)}},
            {"custom_id": "3", "response": None, "error": {"code": "batch_expired"}},
        ]
        summary = score_documented_run(create_campaign, run_name, map(json.dumps, records))
        assert summary == ModelSummary(score=1 / 3, blank_count=2, unrecognised_count=0)


@pytest.mark.slow
def test_the_documented_anthropic_batch_entry(create_campaign):
    pytest.importorskip("anthropic")
    from anthropic.types.messages import MessageBatchIndividualResponse

    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": "x"},
        {"type": "text", "text": "Resist"},
        {"type": "text", "text": "ant"},
    ]
    message = {
        "id": "x",
        "type": "message",
        "role": "assistant",
        "model": "made-up",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
    records = [
        {"custom_id": "1", "result": {"type": "succeeded", "message": message | {"content": content}}},
        {"custom_id": "2", "result": {"type": "succeeded", "message": message | {"content": []}}},
        {"custom_id": "3", "result": {"type": "expired"}},
    ]
    lines = [MessageBatchIndividualResponse.model_validate(record).model_dump_json() for record in records]
    summary = score_documented_run(create_campaign, "Anthropic batch", lines)
    assert summary == ModelSummary(score=1 / 3, blank_count=2, unrecognised_count=0)


@pytest.mark.slow
def test_the_documented_gemini_batch_entry(create_campaign):
    types = pytest.importorskip("google.genai.types")

    def build_record(subject_id, parts):
        response = types.GenerateContentResponse(candidates=[{"content": {"role": "model", "parts": parts}}])
        return {"key": subject_id, "response": response.model_dump(mode="json", by_alias=True, exclude_none=True)}

    parts = [{"text": "Sensitive?", "thought": True}, {"text": "Resist"}, {"text": "ant"}]
    records = [build_record("1", parts), build_record("2", []), {"key": "3", "error": {"code": 13}}]
    summary = score_documented_run(create_campaign, "Gemini batch", map(json.dumps, records))
    assert summary == ModelSummary(score=1 / 3, blank_count=2, unrecognised_count=0)


@pytest.mark.slow
def test_the_documented_lm_evaluation_harness_entry_keeps_one_filter(create_campaign):
    records = []
    for subject_id, target in TARGETS.items():
        common_fields = {"doc": {"subject_id": subject_id}, "resps": [[f"It is {target}"]]}
        records.append(common_fields | {"filter": "strict-match", "filtered_resps": ["[invalid]"]})
        records.append(common_fields | {"filter": "flexible-extract", "filtered_resps": [target]})
    summary = score_documented_run(create_campaign, "lm-evaluation-harness", map(json.dumps, records))
    assert summary == ModelSummary(score=0, blank_count=0, unrecognised_count=3)
    directory = Path("campaign0")
    replace_in_file(directory / "campaign.toml", "strict-match", "flexible-extract")
    (model,) = compare_models(directory)
    assert model["score"] == 1
    replace_in_file(directory / "campaign.toml", "flexible-extract", "flexible")
    message = run_cli_expecting_error("compare", directory)
    assert 'the filter keep.filter = ["flexible"] removes all 6 rows. Check `keep` and `drop` under [[runs]]' in message
    replace_in_file(directory / "campaign.toml", "keep =", "# keep =")
    assert "Filter the rows under [[runs]], as in keep" in run_cli_expecting_error("compare", directory)


@pytest.mark.parametrize(
    ("rows", "expected_message"),
    [
        ([], "the file has no rows"),
        ([[1, "Resistant", "a"]], 'the filter keep.split = ["a","b"] and drop.split = ["a"] removes the only row'),
    ],
)
def test_a_filtered_run_without_rows_is_rejected(create_campaign, rows, expected_message):
    run_toml = "[[runs]]\nfile = 'runs/m.csv'\nkeep.split = ['a', 'b']\ndrop.split = 'a'"
    runs = {"m": [["subject_id", "answer", "split"], *rows]}
    directory = create_campaign(VOTES, TARGETS, runs=runs, suffix_toml=run_toml)
    run_cli("compute", directory)
    assert f'run "m": {expected_message}' in run_cli_expecting_error("compare", directory)
