#!/usr/bin/env python3
"""Plans from the first week of real traffic, and replays the true minutes that followed.

Usage: backtest.py DDBCAP SHARED

Each week is told in four ways. The exit status is 1 if a target is missed. SHARED holds data/production-traffic and
data/traffic.
"""
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

DAY = 1440
WEEK = 7 * DAY
MEAN_RATE = 1000
MONTH_MINUTES = 730 * 60
PERIODS = {"By the minute": 1, "By five minutes": 5, "By the hour": 60}
DRAWN = "As a drawn daily curve"
COMMANDS = ["estimate", "optimize"]
MOST_THROTTLED, MOST_COST, MOST_COST_OF_FINE_DATA = 0.0001, 0.57, 0.47


@dataclass
class Trace:
    name: str
    start: datetime
    rates: list[float]  # one a minute, scaled so that the first week's mean is MEAN_RATE


@dataclass
class Replay:
    minutes: int
    throttled_minutes: float
    cost: float  # as a share of on-demand's
    policy: str


def read_trace(path: Path) -> Trace:
    """A minute that the file lacks takes the rate of the one before."""
    with path.open() as file:
        rows = list(csv.reader(file))[1:]
    times = [datetime.fromisoformat(row[0].replace("Z", "+00:00")).astimezone(timezone.utc) for row in rows]
    rates: list[float] = []
    for time, row in zip(times, rows):
        rates += rates[-1:] * ((time - times[0]) // timedelta(minutes=1) - len(rates)) + [float(row[1])]
    scale = MEAN_RATE / statistics.fmean(rates[:WEEK])
    return Trace(path.stem, times[0], [rate * scale for rate in rates])


def write_workload(path: Path, table: dict[str, Any], rest: dict[str, Any]) -> Path:
    table = {"new": False, "key": {"partition": "id"}, "spread": {"id": {"unique": True}},
             "items": {"item": {"size": "1KB", "count": 0}}, **table}
    path.write_text(json.dumps({"tables": {"main": table}, **rest}))
    return path


def measured(path: Path, start: datetime, rates: list[float], period: int) -> Path:
    rows = (f"{start + timedelta(minutes=first):%Y-%m-%dT%H:%M:%S}Z,{statistics.fmean(rates[first:first + period]):.2f}\n"
            for first in range(0, len(rates), period))
    path.with_suffix(".csv").write_text("timestamp,units_per_second\n" + "".join(rows))
    return write_workload(path, {"measured": {"write": {"file": path.with_suffix(".csv").name, "values": "per-second"}}}, {})


def drawn(path: Path, trace: Trace) -> Path:
    """The mean of each hour of the day, as someone would read it off a dashboard."""
    first = trace.start.hour * 60 + trace.start.minute
    daily = {f"{hour:02}:30": round(statistics.fmean(rate for minute, rate in enumerate(trace.rates[:WEEK])
                                                     if (first + minute) % DAY // 60 == hour)) for hour in range(24)}
    patterns = {"write": {"op": "UpdateItem", "item": "item", "rate": f"{MEAN_RATE}/s"}}
    return write_workload(path, {}, {"traffic": {"default": {"daily": daily}}, "patterns": patterns})


def report(binary: str, command: str, workload: Path, settings: list[str]) -> dict[str, Any]:
    arguments = [binary, command, str(workload), "--format", "json"]
    for setting in settings:
        arguments += ["--set", setting]
    return json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)


def replay(binary: str, command: str, told: Path, later: Path, minutes: int) -> Replay:
    advice = report(binary, command, told, [])
    settings = advice["plan"]["set"] if command == "optimize" else advice["stages"][-1]["set"]
    result = report(binary, "estimate", later, settings)
    configured, on_demand = result["options"]["configured"], result["options"]["on_demand"]
    policy = "on-demand"
    for one in configured["policies"]:
        if one["dimension"] == "write":
            policy = f"{one['min']:,} to {one['max']:,} at {one['target_utilization']:.0%}"
    # A report counts the minutes of a month.
    return Replay(minutes, configured["throttled_minutes"] * minutes / MONTH_MINUTES,
                  configured["total"] / on_demand["total"], policy)


def replays_of(binary: str, path: Path, folder: Path) -> dict[tuple[str, str], Replay]:
    trace = read_trace(path)
    rest = trace.rates[WEEK:]
    later = measured(folder / f"{trace.name}-later.json", trace.start + timedelta(minutes=WEEK), rest, 1)
    told = {way: measured(folder / f"{trace.name}-{period}.json", trace.start, trace.rates[:WEEK], period)
            for way, period in PERIODS.items()}
    told[DRAWN] = drawn(folder / f"{trace.name}-drawn.json", trace)
    return {(way, command): replay(binary, command, workload, later, len(rest))
            for way, workload in told.items() for command in COMMANDS}


def run(binary: str, shared: Path) -> list[bool]:
    """Prints the tables, and says for each row whether it holds."""
    paths = [*sorted((shared / "data/production-traffic").glob("*.csv")), shared / "data/traffic/nasa-http-1min.csv"]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        traces = list(pool.map(lambda path: replays_of(binary, path, Path(scratch)), paths))
    print("\n## Backtest\n\n| The first week, told | Command | Later minutes that throttle | Cost against on-demand | Target |")
    print("|---|---|---|---|---|")
    verdicts = []
    for way, command in traces[0]:
        replays = [trace[way, command] for trace in traces]
        throttled = sum(one.throttled_minutes for one in replays) / sum(one.minutes for one in replays)
        cost = statistics.fmean(one.cost for one in replays)
        most = MOST_COST_OF_FINE_DATA if command == "optimize" and PERIODS.get(way, 60) <= 5 else MOST_COST
        verdicts.append(throttled <= MOST_THROTTLED and cost <= most)
        print(f"| {way} | `{command}` | {throttled:.3%} | {cost:.2f} | {'pass' if verdicts[-1] else '**miss**'} |")
    print("\n| Trace | Told | Command | Advice | Minutes that throttle | Cost |\n|---|---|---|---|---|---|")
    for path, trace in zip(paths, traces):
        for (way, command), one in trace.items():
            print(f"| {path.stem} | {way} | `{command}` | {one.policy} | {one.throttled_minutes:.0f} | {one.cost:.2f} |")
    return verdicts


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(not all(run(sys.argv[1], Path(sys.argv[2]))))
