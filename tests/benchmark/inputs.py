"""Synthetic benchmark inputs of realistic size. Each is written once, to a separate directory."""

import bz2
import gzip
import random
import shutil

import duckdb

from tests import exports
from tests.made_up import GLITCHES, to_survey_id, write_rows

LABELS = [to_survey_id(label) for label in GLITCHES]
FIRST_SUBJECT = 70_000_000
VOTES_PER_SUBJECT = 12


def format_json_cell(value):
    return '"' + exports.format_compact_json(value).replace('"', '""') + '"'


def get_target(subject):
    return LABELS[subject * 7 % 27]


def write_export(path, row_count, build_annotation=exports.build_survey, has_drawings=False, seed=7):
    """Write an export of about 1.6 kB per row, nearly all of it quoted JSON, like Infection Inspection's."""
    rng, subject_count = random.Random(seed), row_count // VOTES_PER_SUBJECT
    dimensions = {"clientWidth": 640, "clientHeight": 480, "naturalWidth": 1280, "naturalHeight": 960}
    selection_state = {
        "retired": False,
        "selected_at": "2024-03-05T10:11:00.000Z",
        "already_seen": False,
        "selection_state": "normal",
    }
    metadata = format_json_cell(
        {
            "session": "@" * 64,
            "started_at": "2024-03-05T10:11:02.000Z",
            "finished_at": "2024-03-05T10:11:12.000Z",
            "user_agent": "Mozilla/5.0 (made up) " * 5,
            "live_project": True,
            "user_language": "en",
            "subject_dimensions": [dimensions] * 4,
            "subject_selection_state": selection_state,
        }
    )
    subject_data = format_json_cell(
        {"@": {"retired": None} | {f"Filename{index}": f"made_up_spectrogram_{index:024}.png" for index in range(7)}}
    )
    cells_by_label = {label: format_json_cell([build_annotation(label)]) for label in LABELS}
    two_choices_cell = format_json_cell([exports.build_survey(*LABELS[:2])])
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(exports.EXPORT_HEADER) + "\n")
        for row_index in range(row_count):
            is_first_vote = row_index < subject_count  # so that every subject has a vote that is scored
            subject = FIRST_SUBJECT + (row_index if is_first_vote else rng.randrange(subject_count))
            user = int(5000 ** rng.random())
            annotations = cells_by_label[get_target(subject) if rng.random() < 0.6 else rng.choice(LABELS)]
            if has_drawings:
                marks = [{"x": rng.randrange(999), "y": rng.randrange(999), "tool": 0, "frame": 0} for _ in range(20)]
                annotations = (
                    annotations.removesuffix(']"') + "," + format_json_cell({"task": "T2", "value": marks})[1:-1] + ']"'
                )
            workflow_id = 7766 if is_first_vote or rng.random() > 0.02 else 7765
            file.write(
                f"{10**8 + row_index},made-up-{user},{user},{user:020x},{workflow_id},"
                f"Made up,31.44,2024-03-05 10:11:12 UTC,,,"
                f"{metadata.replace('@' * 64, f'{rng.getrandbits(256):064x}')},"
                f"{annotations if is_first_vote or rng.random() > 0.01 else two_choices_cell},"
                f"{subject_data.replace('@', str(subject))},{subject}\n"
            )


def write_campaign(directory, votes_toml, target_rows, suffix_toml=""):
    write_rows(directory / "targets.csv", [["subject_id", "target"], *target_rows])
    (directory / "campaign.toml").write_text(
        f'synthetic = true\n[targets]\nfile = "targets.csv"\n[votes]\nrepeats = "keep"\n{votes_toml}\n{suffix_toml}'
    )
    return directory


def create_export_campaign(
    root_directory,
    row_count,
    target_count=None,
    compression_suffix="",
    build_annotation=exports.build_survey,
    has_drawings=False,
):
    source = root_directory / f"export-{row_count}-{build_annotation.__name__}{'-drawn' if has_drawings else ''}.csv"
    if not source.exists():
        write_export(source.with_suffix(".part"), row_count, build_annotation, has_drawings)
        source.with_suffix(".part").rename(source)
    directory = root_directory / f"{source.stem}-{target_count or 'all'}{compression_suffix}"
    directory.mkdir(exist_ok=True)
    file = directory / f"classifications.csv{compression_suffix}"
    if not file.exists() and compression_suffix:
        with (
            source.open("rb") as source_stream,
            {".gz": gzip, ".bz2": bz2}[compression_suffix].open(file, "wb", compresslevel=3) as compressed_stream,
        ):
            shutil.copyfileobj(source_stream, compressed_stream)
    elif not file.exists():
        file.hardlink_to(source)
    subject_ids = range(FIRST_SUBJECT, FIRST_SUBJECT + row_count // VOTES_PER_SUBJECT)
    cohort = random.Random(1).sample(subject_ids, target_count or len(subject_ids))
    target_rows = [(subject, get_target(subject)) for subject in cohort]
    add_runs(directory, target_rows, 2)
    votes_toml = f'file = "{file.name}"\nworkflow = 7766\ntask = "T1"'
    return write_campaign(directory, votes_toml, target_rows, "[selection]\nsize = 50\nunique_plurality = true\n")


def create_table_campaign(root_directory, vote_count, subject_count, class_count, extension="csv", run_count=2):
    directory = root_directory / f"table-{vote_count}-{subject_count}-{class_count}-{extension}-{run_count}"
    directory.mkdir(parents=True, exist_ok=True)
    if not (directory / f"votes.{extension}").exists():
        duckdb.sql(f"""
            select 's' || i % {subject_count} as subject_id,
                'v' || floor(pow(5000, hash(i, 1) / 2 ** 64))::int as volunteer,
                'class ' || if(hash(i, 2) % 10 < 6, i % {subject_count}, hash(i, 3) // 7) % {class_count} as choice,
                i as vote_id
            from range({vote_count}) as numbers (i)
        """).query("made_up", f"copy made_up to '{directory / f'votes.{extension}'}'")
    target_rows = [(f"s{index}", f"class {index % class_count}") for index in range(subject_count)]
    add_runs(directory, target_rows, run_count)
    return write_campaign(directory, f'file = "votes.{extension}"', target_rows, "[selection]\nsize = 1\n")


def create_scorer_campaign(root_directory, scorer_name, vote_count, subject_count):
    """Create a campaign of nine ordered labels or, for a set scorer, of sets of up to three of 60 species."""
    directory = root_directory / f"{scorer_name}-{vote_count}"
    directory.mkdir(exist_ok=True)

    def build_choice_sql(seed):
        if scorer_name in ("exact", "within"):
            return f"1 + (subject_no + if(hash(i, {seed}) % 10 < 6, 0, hash(i, {seed}, 1) // 7 % 3)) % 9"
        return f"""concat_ws(';', 'species ' || if(hash(i, {seed}) % 10 < 7, subject_no, hash(i, {seed}, 1) // 7) % 60,
            if(subject_no % 5 = 0 and hash(i, {seed}, 2) % 10 < 8, 'species ' || subject_no // 60 % 60, null),
            if(hash(i, {seed}, 3) % 25 = 0, 'species ' || hash(i, {seed}, 4) // 3 % 60, null))"""

    def generate_rows(columns_sql, row_count):
        return duckdb.sql(
            f"select subject_no as subject_id, {columns_sql} "
            f"from (select i, i % {subject_count} as subject_no from range({row_count}) as numbers (i))"
        )

    volunteer_sql = "'v' || floor(pow(5000, hash(i) / 2 ** 64))::int as volunteer"
    generate_rows(f"{volunteer_sql}, {build_choice_sql(1)} as choice, i as vote_id", vote_count).write_csv(
        str(directory / "votes.csv"), header=True
    )
    target_rows = generate_rows(build_choice_sql(2), subject_count).fetchall()
    add_runs(directory, target_rows, 2)
    scorer_toml = {"exact": "", "within": f"scale = {list(range(1, 10))}"}.get(scorer_name, 'separator = ";"')
    return write_campaign(
        directory, 'file = "votes.csv"', target_rows, f'[scorer]\nname = "{scorer_name}"\n{scorer_toml}\n'
    )


def create_free_text_campaign(root_directory):
    directory = root_directory / "typed-answers"
    votes = [(f"s{subject}", f"answer {subject} {index}") for subject in range(10) for index in range(1000)]
    write_rows(directory / "votes.csv", [["subject_id", "choice"], *votes])
    add_runs(directory, votes[::1000], 2)
    (directory / "campaign.toml").write_text(
        'synthetic = true\nmethod = "leave_one_out"\n[votes]\nfile = "votes.csv"\n'
    )
    return directory


def add_runs(directory, target_rows, run_count):
    rng = random.Random(2)
    for run_index in range(run_count):
        answers = [
            (subject, target if rng.random() < 0.8 else rng.choice(target_rows)[1]) for subject, target in target_rows
        ]
        write_rows(directory / "runs" / f"simulated-{run_index}.csv", [["subject_id", "answer"], *answers])
