"""The ratios and memory caps that ddbcap is meant to hold. Both sides of a ratio are measured in the same run."""
import math
from pathlib import Path

import aws_files
import bills
import collector
import workloads
from growth import USUAL, prepare
from measure import Cost
from runner import NOT_RUN, Result, Runner

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BUDGET = 3.0


def compare(runner: Runner, case: str, ours: Result, against: str, theirs: Result, most: float,
            most_megabytes: float = math.inf) -> None:
    ratio, verdict = "", NOT_RUN
    if isinstance(ours, Cost) and isinstance(theirs, Cost):
        times = ours.seconds / theirs.seconds
        ratio, verdict = show_ratio(times, most), runner.verdict(times <= most)
    memory = ""
    if isinstance(ours, Cost) and most_megabytes < math.inf:
        memory = f"{most_megabytes:,} MB: {runner.verdict(ours.megabytes < most_megabytes)}"
    runner.row(case, ours, against, theirs, ratio, f"{show_ratio(most, most)}: {verdict}", memory)


def show_ratio(times: float, most: float) -> str:
    if most < 1 and times < 1:
        return f"1/{round(1 / times, 1):g}"
    return f"{round(times, 2):,g}x"


def flat(runner: Runner) -> None:
    for patterns, most in ((10, 1 / 4), (1000, 1 / 2)):
        with runner.folder() as folder:
            workloads.write_flat(folder, patterns)
            compare(runner, f"`estimate`, {patterns:,} flat patterns", runner.ours("estimate workload.yaml", folder, BUDGET),
                    "the peer's calculator", runner.peer("flat", "model.json", folder, BUDGET), most, 50)


def month(runner: Runner) -> None:
    with runner.folder() as folder:
        workloads.write_month(folder)
        search = runner.peer("search", "series.csv", folder, 10 * BUDGET)
        compare(runner, "`estimate`, a measured month", runner.ours("estimate workload.yaml", folder, BUDGET),
                "the peer's search", search, 1 / 200, 50)
        compare(runner, "`optimize`, a measured month", runner.ours("optimize workload.yaml", folder, BUDGET),
                "the peer's search", search, 1 / 20)
    for example in sorted(EXAMPLES.glob("*.yaml")):
        compare(runner, f"`optimize {example.name}`", runner.ours(f"optimize {example.name}", EXAMPLES, BUDGET),
                "the peer's search", search, 1 / 20)


def multiples(runner: Runner) -> None:
    for name, size in (("one table", workloads.Size(patterns=10, indexes=2, events=1)), ("the usual input", USUAL)):
        with runner.folder() as folder:
            prepare(folder, size)
            estimate = runner.ours("estimate workload.yaml", folder, BUDGET)
            for arguments, most in (("diff workload.yaml changed.yaml", 2.5),
                                    ("check changed.yaml --baseline workload.yaml", 2.5),
                                    ("check changed.yaml --base-ref HEAD", 2.5),
                                    ("review workload.yaml --format html", 10)):
                compare(runner, f"`{arguments}`, {name}", runner.ours(arguments, folder, BUDGET), "`estimate`", estimate, most)


def export(runner: Runner) -> None:
    megabytes = 32 if runner.quick else 1024
    with runner.folder() as folder:
        aws_files.write_large_export(folder / "export.jsonl", megabytes << 20)
        compare(runner, f"`size`, an export of {megabytes:,} MB", runner.ours("size export.jsonl", folder, 5 * BUDGET),
                "Node's `JSON.parse`", runner.peer("parse", "export.jsonl", folder, 10 * BUDGET), 1 / 2, 100)


def account(runner: Runner) -> None:
    def estimate(tables: int) -> Result:
        with runner.folder() as folder:
            workloads.write_account(folder, tables)
            return runner.ours("estimate workload.yaml", folder, BUDGET)

    tables = 10 if runner.quick else 1000
    compare(runner, f"`estimate`, {tables:,} measured tables", estimate(tables), "one such table", estimate(1), tables, 1024)


def bill(runner: Runner) -> None:
    megabytes = 32 if runner.quick else 215
    with runner.folder() as folder:
        bills.write_bill(folder, megabytes)
        for name, most in (("bill.csv", 1 / 3), ("bill.csv.gz", 1)):
            compare(runner, f"`bill {name}`, {megabytes} MB", runner.ours(f"bill {name}", folder, BUDGET),
                    "DuckDB", runner.peer("sql", f"{name}.sql", folder, BUDGET), most, 300)


def collect(runner: Runner) -> None:
    tables = 1 if runner.quick else 6
    cli, ours, released = collector.measure_both(runner, tables)
    compare(runner, f"`collect-metrics --all`, {tables} table{'s' * (tables > 1)}, {cli}", ours,
            "that of release 1.1.0", released, 1 / 5)


def run(runner: Runner) -> None:
    runner.table("Targets", "Case", "ddbcap", "Against", "Its cost", "Time", "At most", "Memory under")
    for part in (flat, month, multiples, export, account, bill, collect):
        if runner.wants("targets", part.__name__):
            part(runner)
