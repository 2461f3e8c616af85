"""Questions that only the user can answer. `init` prompts on a terminal, and otherwise writes them as comments."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from zoobench_duck.config.settings import to_list
from zoobench_duck.output.formatting import format_count
from zoobench_duck.output.toml import format_setting, wrap_comment
from zoobench_duck.session.campaign_session import Row


@dataclass(frozen=True)
class Answer:
    meaning: str
    key: str
    """The setting under [votes] that gives this answer."""
    value: Any


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[Answer]
    default: Answer | None = None
    """What an unset setting means. `compute` stops for the setting if it has no default, or if it matters."""

    def format_comments(self) -> list[str]:
        lines = wrap_comment(f"{self.text} Uncomment one:")
        for answer in self.answers:
            lines += [*wrap_comment(f"{answer.meaning}:"), format_setting(answer.key, answer.value)]
        return lines


AskFunction = Callable[[Question], Answer | None]


def write_answer(votes: dict[str, Any], answer: Answer) -> None:
    """Set `answer` in `votes`. A workflow can have several shortcuts, so those answers accumulate."""
    if answer.key in ("shortcut", "ignore_shortcut") and answer.key in votes:
        votes[answer.key] = [*to_list(votes[answer.key]), answer.value]
    else:
        votes[answer.key] = answer.value


def build_shortcut_question(shortcut: Row, task: str) -> Question:
    key = shortcut["task"]
    return Question(
        f"{format_count(shortcut['n_rows'], 'row')} answered the shortcut {key}, in place of task {task} or beside it.",
        [
            Answer("Its answer is the vote", "shortcut", key),
            Answer(f"Only task {task} counts", "ignore_shortcut", key),
        ],
    )


def build_wordings_question(wordings: list[Row], task: str) -> Question:
    answers = []
    for row in wordings:
        meaning = f"Only “{row['question']}” counts ({format_count(row['n_votes'], 'vote')}"
        if row["oldest_version"]:
            meaning += f", versions {row['oldest_version']} to {row['newest_version']}"
        answers.append(Answer(f"{meaning})", "questions", [row["question"]]))
    answers.append(Answer("They all mean the same", "questions", [row["question"] for row in wordings]))
    return Question(f"Task {task} has {len(wordings)} wordings, so one answer may mean different things.", answers)


def build_repeats_question(repeat_count: int) -> Question:
    keep = Answer("Every vote counts", "repeats", "keep")
    first = Answer("Only a volunteer's first vote on a subject counts", "repeats", "first")
    text = f"{format_count(repeat_count, 'vote')} came from a volunteer who had voted on that subject already."
    return Question(text, [keep, first], default=keep)


def build_launch_question(vote_count: int) -> Question:
    all_votes = Answer("They count", "live_only", False)
    live_votes = Answer("Only votes cast while the project was live count", "live_only", True)
    text = f"{format_count(vote_count, 'vote')} came before launch, often from the project's own team."
    return Question(text, [all_votes, live_votes], default=all_votes)
