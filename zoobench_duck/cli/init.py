import sys
import time
from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import POLL_INTERVAL_SECONDS, Command, has_terminal
from zoobench_duck.config.scorers import SCORERS
lazy from zoobench_duck.commands.init.command import InitRequest, create_campaign
lazy from zoobench_duck.commands.init.questions import Answer, Question
lazy from zoobench_duck.config.campaign import load_campaign
lazy from zoobench_duck.output import terminal

ROLES = ("subject", "choice", "volunteer", "id", "target", "cluster")
SET_SCORERS = [name for name, scorer in SCORERS.items() if scorer.takes_sets]


@click.command("init", cls=Command)
@click.argument("directory", type=options.PATH)
@click.option(
    "--votes",
    type=options.PATH,
    metavar="FILE",
    required=True,
    multiple=True,
    help="An export or a table of votes; repeat for several.",
)
@click.option("--targets", type=options.PATH, metavar="FILE", help="A table of subject_id and target.")
@click.option("--like", metavar="CAMPAIGN", help="Take this campaign's rules.")
@click.option("--workflow", type=int, metavar="ID", help="The workflow, if the export holds several.")
@click.option("--task", metavar="KEY", help="The task, such as T1, if the workflow has several.")
@click.option(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    multiple=True,
    help="Your column for subject, choice, volunteer, id, target or cluster.",
)
@click.option("--sheet", metavar="NAME", multiple=True, help="A sheet of the votes' workbook; may be repeated.")
@click.option("--gold-targets", is_flag=True, help="Take the targets from the export's gold-mode votes.")
@click.option("--metadata-key", metavar="KEY", help="Take the targets from this key of the subject metadata.")
@click.option("--shortcut", metavar="KEY", multiple=True, help="A shortcut task whose answers are votes.")
@click.option("--ignore-shortcut", metavar="KEY", multiple=True, help="A shortcut task whose answers are not.")
@click.option("--question", metavar="TEXT", multiple=True, help="A wording of the task that counts; may be repeated.")
@click.option("--repeats", type=click.Choice(["keep", "first"]), help="Which of a volunteer's repeat votes count.")
@click.option("--scorer", type=click.Choice(SET_SCORERS), help="Score each vote as a set of choices.")
@options.threads
@options.memory_limit
def run_init(
    directory: Path,
    votes: tuple[Path, ...],
    targets: Path | None,
    like: str | None,
    workflow: int | None,
    task: str | None,
    columns: tuple[str, ...],
    sheet: tuple[str, ...],
    gold_targets: bool,
    metadata_key: str | None,
    shortcut: tuple[str, ...],
    ignore_shortcut: tuple[str, ...],
    question: tuple[str, ...],
    repeats: str | None,
    scorer: str | None,
    threads: int | None,
    memory_limit: str | None,
) -> str:
    """Look into your files, and start a campaign in DIRECTORY.

    On a terminal, it asks what only you can know. The options answer the same questions.

    Example: zoobench-duck init my-gs --like gravityspy --votes export.csv --targets mine.csv
    """
    rules = {
        "workflow": workflow,
        "task": task,
        "shortcut": list(shortcut),
        "ignore_shortcut": list(ignore_shortcut),
        "questions": list(question),
        "repeats": repeats,
        "sheets": list(sheet),
    }
    request = InitRequest(
        directory=directory,
        votes=votes,
        targets=targets,
        like=load_campaign(like) if like else None,
        vote_rules={key: value for key, value in rules.items() if value},
        columns=_parse_column_options(columns),
        gold_targets=gold_targets,
        metadata_key=metadata_key,
        scorer=scorer,
    )
    return create_campaign(request, options.build_options(threads, memory_limit), _prompt_for_answer)


def _prompt_for_answer(question: Question) -> Answer | None:
    if not (has_terminal() and sys.stdin and sys.stdin.isatty()):
        return None
    time.sleep(3 * POLL_INTERVAL_SECONDS)  # until the progress bar is removed
    choices = [f"{number}. {answer.meaning}" for number, answer in enumerate(question.answers, 1)]
    click.echo(terminal.wrap_paragraphs(question.text, *choices), err=True)
    default = question.answers.index(question.default) + 1 if question.default else None
    number: int = click.prompt("Which", default, type=click.IntRange(1, len(choices)), err=True)
    return question.answers[number - 1]


def _parse_column_options(pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        role, separator, name = pair.partition("=")
        if not separator or role not in ROLES:
            remedy = f'write ROLE=NAME, where ROLE is subject, choice, volunteer, id, target or cluster, got "{pair}"'
            raise click.BadParameter(remedy, param_hint="--column")
        columns[role] = name
    return columns
