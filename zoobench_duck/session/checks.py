"""Turn the rows that a check in sql/checks/ returned into one error: file, line, cause and remedy."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from zoobench_duck.errors import InputError
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.line_numbers import find_line_numbers
from zoobench_duck.runner.database import Row


def format_check_error(
    problems: list[Row], files_by_role: Mapping[str, Sequence[InputFile]], settings_path: Path
) -> InputError:
    """A problem's `file` is a key of `files_by_role`, or else means `settings_path`. Its `cell` locates the line."""
    first = problems[0]
    location = _format_location(files_by_role.get(first["file"], ()), first["cell"]) or settings_path
    message = f"{location}: {first['problem']}."
    other_problems = [row["problem"] for row in problems if row["problem"] != first["problem"]]
    for cause in dict.fromkeys(problem.rpartition(". ")[0] for problem in other_problems):
        message += f"\n  also: {cause}"
    if first["n"] > len(problems):
        message += f"\n  also: and {first['n'] - len(problems):,} more"
    return InputError(message)


def _format_location(files: Sequence[InputFile], cell: str | None) -> str:
    for file in files:
        if cell and (line_numbers := find_line_numbers(file, cell)):
            return f"{file.path}, line {' and '.join(map(str, line_numbers))}"
    return ", ".join(str(file.path) for file in files)
