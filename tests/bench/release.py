"""This build beside release 1.1.0, on whole accounts."""
import json
from collections.abc import Callable
from pathlib import Path

import traffic
import workloads
from runner import Runner
from targets import compare

BUDGET = 5.0


def write_drawn(folder: Path, tables: int, seed: int, events: int = 0, growth: str = "") -> None:
    workloads.write_workload(folder, workloads.Size(tables, 3 * tables, tables // 2, curves=3, events=events, seed=seed))
    path = folder / "workload.yaml"
    if growth:
        path.write_text(path.read_text().replace("    noise:", f"    growth: {growth}\n    noise:"))


def write_cloudwatch(folder: Path, tables: int, seed: int) -> None:
    """Two weeks of spiky reads and writes for each table, as the AWS CLI prints them."""
    for number in range(tables):
        results = [{"Id": f"m{turn}", "Label": f"Consumed{kind}CapacityUnits", "Timestamps": traffic.times(14),
                    "Values": [60.0 * rate for rate in traffic.rates(seed * 1000 + 2 * number + turn, 14)],
                    "StatusCode": "Complete"} for turn, kind in enumerate(("Read", "Write"))]
        (folder / f"{number}.json").write_text(json.dumps({"MetricDataResults": results}, indent=4))
    (folder / "workload.yaml").write_text("tables:\n" + "".join(
        workloads.measured_table(number, ", ".join(f"{kind}: {{file: {number}.json, values: sum}}" for kind in ("read", "write")))
        for number in range(tables)))


def run(runner: Runner, seed: int) -> None:
    many, few = (4, 2) if runner.quick else (100, 20)
    cases: list[tuple[str, str, Callable[[Path], None], float]] = [
        ("optimize", f"{many} drawn tables", lambda folder: write_drawn(folder, many, seed), 1 / 3),
        ("optimize", f"{few} measured tables", lambda folder: write_cloudwatch(folder, few, seed), 1 / 3),
        ("forecast", f"{many} drawn tables", lambda folder: write_drawn(folder, many, seed), 1 / 5),
        ("forecast", f"{many} growing tables", lambda folder: write_drawn(folder, many, seed, growth="4%/month"), 1 / 5),
        ("estimate", f"{many} measured tables", lambda folder: write_cloudwatch(folder, many, seed), 1 / 2),
        ("estimate", f"{many} drawn tables with events", lambda folder: write_drawn(folder, many, seed, events=3), 1),
    ]
    runner.table("Beside release 1.1.0", "Case", "ddbcap", "Against", "Its cost", "Time", "At most", "")
    for command, name, write, most in cases:
        if not runner.wants("release", command, name):
            continue
        with runner.folder() as folder:
            write(folder)
            arguments = f"{command} workload.yaml"
            compare(runner, f"`{command}`, {name}", runner.ours(arguments, folder, BUDGET), "1.1.0",
                    runner.peer("release", arguments, folder, BUDGET), most)
