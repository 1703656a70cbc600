"""The collector and that of release 1.1.0, with the `aws` on the PATH, against moto."""
import shutil
import subprocess
import sys
from pathlib import Path

from runner import NOT_RUN, Result, Runner

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/scripts"))

from collect_files import COLLECTOR
from collect_moto_test import ADDED_CALLS, create_orders, put_reads
from emit_mock_aws import REGION, mock_aws

RELEASE = "8ff9ba6"  # 1.1.0


def measure_both(runner: Runner, tables: int) -> tuple[str, Result, Result]:
    """The CLI's version, today's cost and the release's, for tables with an index and auto scaling."""
    released = subprocess.run(["git", "-C", ROOT, "show", f"{RELEASE}:scripts/collect-metrics"], capture_output=True, text=True)
    moto = shutil.which("moto_server")
    if released.returncode != 0 or not shutil.which("aws") or not moto or not Path(moto).with_name("python").exists():
        return "aws", NOT_RUN, NOT_RUN
    with mock_aws(ADDED_CALLS) as aws:
        for number in range(tables):
            create_orders(aws, f"orders{number or ''}")
        put_reads(aws, [600, 1200, 1800])
        aws.write("released", released.stdout)
        # mock_aws puts moto's folder first, which may hold another `aws`.
        environment = aws.environment | {"PATH": aws.environment["PATH"].split(":", 1)[1]}
        alone = ["env", "-i", *(f"{name}={value}" for name, value in environment.items())]
        everything = ["--all", "--region", REGION, "--output", "live"]
        ours = [*alone, sys.executable, str(COLLECTOR), *everything]
        runner.attempt(ours, aws.folder, 0, (0,))  # moto loads each service on its first call
        return (aws.run(*alone, "aws", "--version").split()[0], runner.attempt(ours, aws.folder, 20, (0,)),
                runner.attempt([*alone, "bash", "released", *everything], aws.folder, 0, (0,)))
