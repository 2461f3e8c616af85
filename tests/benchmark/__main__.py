"""Times zoobench-duck and its peers in turn, as whole processes: `python -m tests.benchmark --help`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests import exports
from tests.benchmark import inputs
from tests.benchmark.timing import BenchmarkCase, run_benchmark
from tests.real_data import create_real_campaign

BENCHMARK_DIRECTORY = Path(__file__).parent
PYTHON = sys.executable
CLI_EXECUTABLE = Path(PYTHON).with_name("zoobench-duck")
QUERY = "select avg(score) from scored_votes"
EXTRA_QUERIES = ["from class_accuracy", "from subject_results order by score limit 10"]


def build_reset_step(directory):
    """Return a step that deletes the cache and the stored results of the campaign in `directory`."""

    def delete_results():
        for path in (options.directory / "cache", directory / "frozen"):
            shutil.rmtree(path, ignore_errors=True)
        for name in ("baselines.json", "comparison.json", "campaign.duckdb"):
            (directory / name).unlink(missing_ok=True)

    return delete_results


def build_cold_compute_case(directory, *flags, name="first compute"):
    return BenchmarkCase(name, [build_reset_step(directory), [CLI_EXECUTABLE, "compute", directory, *flags]])


def build_peer_case(name, directory, python=PYTHON):
    return BenchmarkCase(name, [[python, BENCHMARK_DIRECTORY / f"{name}_peer.py", directory]])


def build_warm_cases(directory):
    return [
        BenchmarkCase("later query", [[CLI_EXECUTABLE, "query", directory, QUERY]]),
        BenchmarkCase("later compute", [[CLI_EXECUTABLE, "compute", directory]]),
        BenchmarkCase("later compare", [[CLI_EXECUTABLE, "compare", directory]]),
        BenchmarkCase("later report", [[CLI_EXECUTABLE, "report", directory, "-o", directory / "page.html"]]),
    ]


def compare_with_peers(title, directory, peer_cases, extra_cases=(), repeat_count=None):
    """Time `peer_cases` and our commands, and assert that each peer prints our scores and our SHA-256."""
    cases = [*peer_cases, build_cold_compute_case(directory), *build_warm_cases(directory), *extra_cases]
    stdout_by_case = run_benchmark(title, cases, repeat_count or options.repeats)
    result = json.loads(subprocess.run([CLI_EXECUTABLE, "compute", directory, "--json"], capture_output=True).stdout)
    for peer_case in peer_cases:
        *scores, digest = stdout_by_case[peer_case.name].split()
        assert digest == result["inputs"]["files"]["votes"], peer_case.name
        for peer_score, baseline in zip(scores, result["baselines"].values(), strict=True):
            assert abs(float(peer_score) - baseline["score"]) < 1e-9, (
                f"{peer_case.name} prints the score {peer_score}, expected {baseline['score']}"
            )


def benchmark_workflow(root_directory):
    """Time init, three computes with different settings, compare, report and three queries."""
    source = inputs.create_export_campaign(root_directory, 10**6, 100)
    other_cohort = inputs.create_export_campaign(root_directory, 10**6, 101)
    directory = root_directory / "workflow"

    def build_edit_step(old, new):
        settings_path = directory / "campaign.toml"
        return lambda: settings_path.write_text(settings_path.read_text().replace(old, new, 1))

    file_flags = ["--votes", source / "classifications.csv", "--targets", other_cohort / "targets.csv"]
    steps = [
        build_reset_step(directory),
        lambda: shutil.rmtree(directory, ignore_errors=True),
        [CLI_EXECUTABLE, "init", directory, *file_flags, "--workflow", 7766],
        [CLI_EXECUTABLE, "compute", directory],
        build_edit_step(f"{other_cohort.name}/targets.csv", f"{source.name}/targets.csv"),
        [CLI_EXECUTABLE, "compute", directory],
        build_edit_step("[votes]", '[votes]\nversions.min = "30.0"'),
        [CLI_EXECUTABLE, "compute", directory],
        lambda: shutil.copytree(source / "runs", directory / "runs"),
        [CLI_EXECUTABLE, "compare", directory],
        [CLI_EXECUTABLE, "report", directory, "-o", directory / "page.html"],
        *([CLI_EXECUTABLE, "query", directory, sql] for sql in (QUERY, *EXTRA_QUERIES)),
    ]
    polars_case = BenchmarkCase("polars, nine times", build_peer_case("polars", source).steps * 9)
    run_benchmark("Nine commands from nothing", [polars_case, BenchmarkCase("nine commands", steps)], repeat_count=3)


def benchmark_peers(root_directory):
    small_cohort = inputs.create_export_campaign(root_directory, 10**6, 100)
    full_cohort = inputs.create_export_campaign(root_directory, 10**6)
    vote_table = inputs.create_table_campaign(root_directory, 3 * 10**6, 100_000, 10)
    small_export = inputs.create_export_campaign(root_directory, 2400, 100)
    other_cohort = inputs.create_export_campaign(root_directory, 10**6, 101)
    extra_cases = [
        BenchmarkCase("later compute, another cohort", [[CLI_EXECUTABLE, "compute", other_cohort]]),
        BenchmarkCase("verify", [[CLI_EXECUTABLE, "verify", small_cohort]]),
    ]
    compare_with_peers(
        "2,400 rows, 100 targets",
        small_export,
        [build_peer_case("polars", small_export), build_peer_case("pandas", small_export)],
    )
    compare_with_peers(
        "1M rows, 100 targets",
        small_cohort,
        [build_peer_case("polars", small_cohort), build_peer_case("pandas", small_cohort)],
        extra_cases,
    )
    compare_with_peers(
        "1M rows, every subject",
        full_cohort,
        [build_peer_case("polars", full_cohort), build_peer_case("pandas", full_cohort)],
    )
    compare_with_peers(
        "A table of 3M votes on 100,000 subjects", vote_table, [build_peer_case("polars_table", vote_table)]
    )
    benchmark_workflow(root_directory)
    if options.panoptes:
        directory = inputs.create_export_campaign(root_directory, 10**5, 100)
        compare_with_peers(
            "100,000 rows, 100 targets",
            directory,
            [build_peer_case("panoptes", directory, options.panoptes)],
            repeat_count=1,
        )


def benchmark_interfaces(title, directory, repeat_count):
    cases = [
        build_cold_compute_case(directory),
        *build_warm_cases(directory),
        BenchmarkCase("verify", [[CLI_EXECUTABLE, "verify", directory]]),
        BenchmarkCase(
            "later Python connect", [[PYTHON, "-c", f"import zoobench_duck as z; z.connect({str(directory)!r})"]]
        ),
    ]
    if "[selection]\nsize" in (directory / "campaign.toml").read_text() and not (directory / "draw.json").exists():
        cases.append(
            BenchmarkCase("later prepare", [[CLI_EXECUTABLE, "prepare", directory, "--out", directory / "frozen"]])
        )
    subprocess.run([CLI_EXECUTABLE, "compute", directory], capture_output=True, check=True)
    (directory / "script.sql").write_bytes(
        subprocess.run([CLI_EXECUTABLE, "sql", directory], capture_output=True, check=True).stdout
    )
    cases.append(
        BenchmarkCase("shell script", [[CLI_EXECUTABLE.with_name("duckdb"), "-bail", "-f", directory / "script.sql"]])
    )
    run_benchmark(title, cases, repeat_count)


def benchmark_small_campaigns(root_directory):
    directory = shutil.copytree(
        BENCHMARK_DIRECTORY.parents[1] / "campaigns" / "gravityspy", root_directory / "gravityspy", dirs_exist_ok=True
    )
    startup_command = [PYTHON, "-c", "import duckdb; duckdb.sql('select 1').fetchall()"]
    run_benchmark(
        "Start-up: gravityspy",
        [BenchmarkCase("import duckdb, select 1", [startup_command]), build_cold_compute_case(directory)],
        repeat_count=21,
    )
    benchmark_interfaces("gravityspy", directory, options.repeats)
    for name in ("cueconflict", "bashthebug") if options.data else ():
        shutil.rmtree(root_directory / name, ignore_errors=True)
        benchmark_interfaces(f"Real: {name}", create_real_campaign(name, root_directory, options.data), options.repeats)


def benchmark_input_shapes(root_directory):
    for title, directory in {
        "1M rows, 100 targets": inputs.create_export_campaign(root_directory, 10**6, 100),
        "200,000 question rows, every subject": inputs.create_export_campaign(
            root_directory, 200_000, build_annotation=exports.build_question
        ),
        "200,000 rows with a drawing, every subject": inputs.create_export_campaign(
            root_directory, 200_000, has_drawings=True
        ),
        "200,000 rows in gzip, 100 targets": inputs.create_export_campaign(root_directory, 200_000, 100, ".gz"),
        "50,000 rows in bz2, 100 targets": inputs.create_export_campaign(root_directory, 50_000, 100, ".bz2"),
        "A Parquet table of 10M votes on 100,000 subjects": inputs.create_table_campaign(
            root_directory, 10**7, 100_000, 10, "parquet"
        ),
        "1,000 classes, 10,000 subjects, 500,000 votes": inputs.create_table_campaign(
            root_directory, 500_000, 10_000, 1000
        ),
        "One subject with 100,000 votes on 1,000 classes": inputs.create_table_campaign(
            root_directory, 100_000, 1, 1000
        ),
        "leave_one_out, 10 subjects with 1,000 answers each": inputs.create_free_text_campaign(root_directory),
        "200 runs on 1,000 subjects": inputs.create_table_campaign(root_directory, 20_000, 1000, 10, run_count=200),
    }.items():
        benchmark_interfaces(title, directory, repeat_count=1)


def benchmark_scorers(root_directory):
    for vote_count, subject_count in ((1500, 100), (10**6, 50_000)):
        for name in ("exact", "within", "same_set", "overlap"):
            benchmark_interfaces(
                f"{name}, {vote_count:,} votes",
                inputs.create_scorer_campaign(root_directory, name, vote_count, subject_count),
                repeat_count=3,
            )


def benchmark_python_api(root_directory):
    """Time each function in a separate process, so the times include interpreter startup."""
    for vote_count, subject_count in ((1500, 100), (10**6, 50_000)):
        directory = inputs.create_scorer_campaign(root_directory, "exact", vote_count, subject_count)
        frames = "*(polars.read_csv(f'{directory}/{name}.csv') for name in ('votes', 'targets'))"
        calls = {name: f"z.{name}(directory)" for name in ("compute", "load_baselines", "compare", "verify", "connect")}
        calls |= {
            "report": "z.report(directory, f'{directory}/page.html')",
            "score": f"import polars; z.score({frames}, repeats='keep')",
        }
        setup_code = f"import zoobench_duck as z; directory = {str(directory)!r}; "
        api_cases = [BenchmarkCase(name, [[PYTHON, "-c", setup_code + call]]) for name, call in calls.items()]
        run_benchmark(
            f"From Python, {vote_count:,} votes", [build_cold_compute_case(directory), *api_cases], repeat_count=3
        )


def benchmark_suite(root_directory):
    directory = root_directory / "suite"
    shutil.rmtree(directory, ignore_errors=True)
    members = [inputs.create_table_campaign(directory, 1500 + index, 100, 10) for index in range(20)]
    (directory / "suite.toml").write_text(f"campaigns = {[member.name for member in members]}")
    reset_steps = [build_reset_step(member) for member in members]
    for title, setup_steps, (command, *arguments) in (
        ("first compute", reset_steps, ["compute"]),
        ("later compute", [], ["compute"]),
        ("compare", [], ["compare"]),
        ("verify", [], ["verify"]),
        ("query", [], ["query", QUERY]),
    ):
        separate_case = BenchmarkCase(
            "20 commands", [*setup_steps, *([CLI_EXECUTABLE, command, member, *arguments] for member in members)]
        )
        suite_case = BenchmarkCase("the suite", [*setup_steps, [CLI_EXECUTABLE, command, directory, *arguments]])
        run_benchmark(f"A suite of 20 small campaigns: {title}", [separate_case, suite_case], repeat_count=3)
    separate_case = BenchmarkCase(
        "20 commands", [[CLI_EXECUTABLE, "report", member, "-o", member / "page.html"] for member in members]
    )
    suite_case = BenchmarkCase("the suite", [[CLI_EXECUTABLE, "report", directory, "-o", directory / "site"]])
    run_benchmark("A suite of 20 small campaigns: report", [separate_case, suite_case], repeat_count=3)


def benchmark_scaling(root_directory):
    for title, target_count in (("100 targets", 100), ("every subject", None)):
        cases = [
            build_cold_compute_case(
                inputs.create_export_campaign(root_directory, row_count, target_count),
                "--memory-limit",
                "1GB",
                name=f"{row_count:,} rows",
            )
            for row_count in (10**6, 10**7)
        ]
        run_benchmark(f"Ten times the rows under --memory-limit 1GB: {title}", cases, repeat_count=3)


PARTS = {
    "small": benchmark_small_campaigns,
    "peers": benchmark_peers,
    "wide": benchmark_input_shapes,
    "scorers": benchmark_scorers,
    "python": benchmark_python_api,
    "suite": benchmark_suite,
    "scale": benchmark_scaling,
}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "directory", metavar="folder", type=Path, help="where the inputs are generated: 4 GB, or 22 GB with scale"
)
parser.add_argument("parts", nargs="+", choices=list(PARTS))
parser.add_argument("--repeats", type=int, default=5)
parser.add_argument("--panoptes", metavar="PYTHON", help="a Python that has panoptes-aggregation")
parser.add_argument("--data", type=Path, help="the folder of real data")
options = parser.parse_args()
options.directory = options.directory.resolve()
options.directory.mkdir(parents=True, exist_ok=True)
os.environ["ZOOBENCH_CACHE"] = str(options.directory / "cache")
print(f"{os.cpu_count()} cores, {time.strftime('%Y-%m-%d')}. Median seconds, ratio to the first row, peak memory.")
for part in options.parts:
    PARTS[part](options.directory)
