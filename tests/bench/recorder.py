"""The time that the recorder adds to a call, and its memory, as the number of calls grows."""
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from runner import Runner

LOAD = ["node", str(Path(__file__).with_name("record_load.js"))]
MOST_MILLISECONDS = 1
MOST_GROWTH = 1.5  # of the memory, for ten times the calls


def milliseconds_a_call(endpoint: str, calls: int) -> float:
    seconds = subprocess.check_output([*LOAD, str(calls)], env=os.environ | {"AWS_ENDPOINT_URL_DYNAMODB": endpoint})
    return float(seconds) * 1000 / calls


def through_recorder(runner: Runner, emulator: str, calls: int) -> tuple[float, float]:
    """The milliseconds for a call, and the recorder's peak megabytes."""
    command = [str(runner.program), "record", "--upstream", emulator]
    with runner.folder() as folder, subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as recorder:
        assert recorder.stderr
        try:
            time = milliseconds_a_call(recorder.stderr.readline().split("=")[1].strip(), calls)
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{recorder.pid}/status").read_text())[0]
        finally:
            recorder.send_signal(signal.SIGINT)
        runner.failures += f"recorded {calls:,} calls" not in recorder.stderr.read()
    return time, int(peak) / 1024


def run(runner: Runner) -> None:
    if not runner.wants("record") or not shutil.which("node"):
        return
    runner.table("The recorder", "Calls", "Direct", "Recorded", "Added", f"Under {MOST_MILLISECONDS} ms", "Memory", "Stays level")
    with subprocess.Popen([*LOAD, "serve"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            emulator = f"http://127.0.0.1:{server.stdout.readline().strip()}"
            first_memory = 0.0
            for calls in (100, 1000) if runner.quick else (100_000, 1_000_000):
                direct = milliseconds_a_call(emulator, calls)
                recorded, memory = through_recorder(runner, emulator, calls)
                level = runner.verdict(memory <= first_memory * MOST_GROWTH) if first_memory else ""
                first_memory = first_memory or memory
                runner.row(f"{calls:,}", f"{direct:.3f} ms", f"{recorded:.3f} ms", f"{recorded - direct:.3f} ms",
                           runner.verdict(recorded - direct < MOST_MILLISECONDS), f"{memory:.0f} MB", level)
        finally:
            server.terminate()
