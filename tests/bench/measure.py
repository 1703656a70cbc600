"""The time and peak memory of whole processes."""
import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

MOST_RUNS = 51


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{show_time(self.seconds)}, {self.megabytes:,.0f} MB"


class Failed(Exception):
    """The command gave no result."""


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.2f} s"


def run_once(command: list[str], folder: Path, limit: float, statuses: tuple[int, ...]) -> float:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                   stderr=errors, start_new_session=True)
        # wait() with a timeout polls, which would add milliseconds.
        watchdog = threading.Timer(limit, os.killpg, (process.pid, signal.SIGKILL))
        watchdog.start()
        try:
            status = process.wait()
            seconds = time.perf_counter() - start
        finally:
            watchdog.cancel()
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        if seconds >= limit:
            raise Failed(f"stopped after {limit:.0f} s")
        if status not in statuses:
            errors.seek(0)
            raise Failed(f"status {status}: {errors.readline().decode(errors='replace').strip()[:200]}")
        return seconds


def measure(command: list[str], folder: Path, budget: float, limit: float, statuses: tuple[int, ...] = (0,)) -> Cost:
    """The median of as many runs as fit in `budget` seconds, after one that warms the cache and reads the memory."""
    # A child's peak starts at its parent's size, so the small GNU time stands between Python and the command.
    with tempfile.NamedTemporaryFile("r") as usage:
        first = run_once(["time", "--quiet", "--format=%M", f"--output={usage.name}", *command], folder, limit, statuses)
        megabytes = int(usage.read()) / 1024
    runs = [run_once(command, folder, limit, statuses) for _ in range(min(MOST_RUNS, int(budget / first)))]
    return Cost(statistics.median(runs or [first]), megabytes)
