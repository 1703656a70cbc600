"""Measures ddbcap's time and peak memory, as whole processes, on seeded inputs, and prints Markdown tables.

A time is the median of up to 51 runs, or one run of a slow command. The exit status is 1 if a command fails
or a target is missed. The inputs take up to 1.5 GB in TMPDIR.
"""
import argparse
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import backtest
import growth
import recorder
import release
import targets
from runner import Runner

HERE = Path(__file__).resolve().parent


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="?", default="", type=re.compile, metavar="FILTER", help=(
        "a regular expression for the parts to run, which are named\n"
        "  backtest\n"
        "  record\n"
        "  release optimize|forecast|estimate\n"
        "  targets flat|month|multiples|export|account|bill|collect\n"
        f"  growth formats|{'|'.join(growth.DIMENSIONS)} COMMAND"))
    parser.add_argument("--quick", action="store_true", help="small inputs and single runs: shows that it works, not how fast")
    parser.add_argument("--limit", type=float, default=600, metavar="SECONDS", help="the longest that one command may take (600)")
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/ddbcap", metavar="FILE",
                        help="the ddbcap to measure")
    parser.add_argument("--flat-peer", default=os.environ.get("DDBCAP_FLAT_PEER"), metavar="COMMAND", help=(
        "prices the data model, in the JSON of AWS's agent toolkit, whose path is added (DDBCAP_FLAT_PEER)"))
    parser.add_argument("--search-peer", default=os.environ.get("DDBCAP_SEARCH_PEER"), metavar="COMMAND", help=(
        "searches a scaling policy for the CSV of units a second whose path is added (DDBCAP_SEARCH_PEER)"))
    parser.add_argument("--release", default=os.environ.get("DDBCAP_RELEASE"), metavar="FILE",
                        help="release 1.1.0, as commit 8ff9ba6 builds it (DDBCAP_RELEASE)")
    parser.add_argument("--seed", type=int, default=2, metavar="N", help="of the accounts that it is compared on (2)")
    return parser.parse_args()


def processor() -> str:
    facts = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", facts.read_text()) if facts.exists() else None
    return named[1] if named else platform.machine()


def main() -> int:
    given = arguments()
    node = shutil.which("node")
    peers = {"flat": given.flat_peer, "search": given.search_peer, "release": given.release,
             "sql": shutil.which("duckdb") and "duckdb -f", "parse": node and shlex.join([node, str(HERE / "parse_lines.js")])}
    version = subprocess.check_output([given.program, "--version"], text=True).strip()
    print(f"# Benchmark\n\n{version}, on {os.cpu_count()} cores of {processor()}, {platform.system()}.")
    if given.quick:
        print("A quick run: small inputs, measured once. Its verdicts mean little.")
    with tempfile.TemporaryDirectory(prefix="ddbcap-bench-") as scratch:
        runner = Runner(given.program.resolve(), Path(scratch), given.quick, given.only, given.limit, peers)
        shared = HERE.parents[2] / "shared"
        if runner.wants("backtest") and (shared / "data/production-traffic").is_dir():
            for holds in backtest.run(str(runner.program), shared):
                runner.verdict(holds)
        targets.run(runner)
        release.run(runner, given.seed)
        recorder.run(runner)
        growth.run(runner)
    passed = runner.verdicts.count("pass")
    missed = len(runner.verdicts) - passed
    print(f"\nTargets held: {passed}. Missed: {missed}. Commands that failed: {runner.failures}.")
    return int(runner.failures > 0 or (missed > 0 and not given.quick))


if __name__ == "__main__":
    sys.exit(main())
