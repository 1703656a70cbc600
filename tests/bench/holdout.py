#!/usr/bin/env python3
"""Fits `optimize`'s plan to one series and replays it on others. Usage: holdout.py DDBCAP SHARED

Prints the tables of docs/optimize.md. SHARED holds tools/make-month and data/traffic.
"""
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MONTHS, FITTED = 120, 20
TRACES = ["nab-elb-requests-5min", "nab-nyc-taxi-30min", "nab-twitter-aapl-5min", "nasa-http-1min"]
MEAN_RATE = 1000


def report(binary: str, command: str, workload: Path, settings: list[str]) -> dict[str, Any]:
    arguments = [binary, command, str(workload), "--format", "json"]
    for setting in settings:
        arguments += ["--set", setting]
    return json.loads(subprocess.run(arguments, capture_output=True).stdout)


def measured(path: Path, csv: str, values: str, scale: float = 1) -> Path:
    path.with_suffix(".csv").write_text(csv)
    table = {"items": {"item": {"size": "1KB", "count": 0}},
             "measured": {"write": {"file": path.with_suffix(".csv").name, "values": values}}}
    # Quotas are out of the way, so that only the policy is on trial.
    planning = {"quotas": {"table_write": 10**7, "account_write": 10**7}}
    path.write_text(json.dumps({"tables": {"main": table}, "scale": {"traffic": scale}, "planning": planning}))
    return path


def at_target(percent: int) -> list[str]:
    return [f"tables.main.capacity={{read: 1, write: {{min: 1, max: 10M, target: {percent}%}}}}"]


def configured(binary: str, workload: Path, settings: list[str]) -> dict[str, Any]:
    return report(binary, "estimate", workload, settings)["options"]["configured"]


def throttles(binary: str, workload: Path, settings: list[str]) -> bool:
    return not report(binary, "check", workload, settings)["passed"]


def made_up_months(binary: str, shared: Path, folder: Path) -> None:
    months = []
    for seed in range(1, MONTHS + 1):
        csv = subprocess.run([shared / "tools/make-month", str(seed)], capture_output=True, text=True, check=True)
        months.append(measured(folder / f"month{seed}.json", csv.stdout, "per-second"))
    print("| Policy | Cost of the fitted month | Other months that throttle | Risk reported |\n|---|---|---|---|")
    for percent in (58, 64):
        runs = [configured(binary, month, at_target(percent)) for month in months]
        print(f"| A plain {percent}% target | ${statistics.mean(run['total'] for run in runs[:FITTED]):,.0f} "
              f"| {statistics.mean(run['throttled_share'] > 0 for run in runs):.1%} | |")
    plans = [report(binary, "optimize", month, [])["plan"] for month in months[:FITTED]]
    seen = [statistics.mean(throttles(binary, month, plan["set"]) for month in months if month != fitted)
            for fitted, plan in zip(months, plans)]
    print(f"| The plan | ${statistics.mean(plan['total'] for plan in plans):,.0f} | {statistics.mean(seen):.1%} "
          f"(the worst fit: {max(seen):.0%}) | {statistics.mean(plan['risk'] for plan in plans):.1%} |")


def real_traces(binary: str, shared: Path, folder: Path) -> None:
    print("\n| Trace | Plan from the first half | Second half | On-demand | Units throttled |\n|---|---|---|---|---|")
    for name in TRACES:
        header, *rows = (shared / f"data/traffic/{name}.csv").read_text().splitlines()
        halves = ["\n".join([header, *part]) for part in (rows[:len(rows) // 2], rows[len(rows) // 2:])]
        lines = configured(binary, measured(folder / "unscaled.json", halves[0], "sum"), [])["lines"]
        scale = MEAN_RATE * 730 * 3600 / sum(line["quantity"] for line in lines if line["charge"] == "ondemand_write")
        first, second = (measured(folder / f"half{i}.json", half, "sum", scale) for i, half in enumerate(halves))
        plan = report(binary, "optimize", first, [])["plan"]
        replay = report(binary, "estimate", second, plan["set"])["options"]
        choice = "on-demand"
        for policy in plan["policies"]:
            choice = f"{policy['target_utilization']:.0%} target, {len(policy['schedule'])} scheduled"
        print(f"| {name} | {choice} | ${replay['configured']['total']:,.0f} | ${replay['on_demand']['total']:,.0f} "
              f"| {replay['configured']['throttled_share']:.3%} |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        real_traces(sys.argv[1], Path(sys.argv[2]), Path(scratch))
        print()
        made_up_months(sys.argv[1], Path(sys.argv[2]), Path(scratch))
