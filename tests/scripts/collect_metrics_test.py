"""Runs scripts/collect-metrics against a stand-in for the AWS CLI."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from datetime import datetime, timedelta
from pathlib import Path

from collect_files import COLLECTOR, Json, files_in, files_of, metrics_of, outputs_of, settings_of

# Runs the collector with each wait logged instead of slept.
WITHOUT_WAITS = """
import asyncio, runpy, sys
async def log(seconds): print(seconds)
asyncio.sleep = log
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""
# In case a real CLI is imported in place of the stand-in.
NO_ACCOUNT = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
}
# The script that pip and conda install as `aws`, and a package for it that logs each import.
CLI_SCRIPT = f"#!{sys.executable} -S\nimport sys\nimport awscli.clidriver\nsys.exit(awscli.clidriver.main())\n"
CLI_DRIVER = f"""
import runpy
with open("imports", "a") as log: log.write("import\\n")
def main():
    runpy.run_path({str(Path(__file__).resolve().with_name("collect_fake_aws.py"))!r})
    return 0
"""


class CollectorTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "live data"
        aws = self.folder / "aws"
        aws.write_text(f"#!{sys.executable} -S\n" + Path(__file__).with_name("collect_fake_aws.py").read_text())
        aws.chmod(0o755)
        self.world: Json = {
            "tables": {"us-east-1": {"orders": ["by-day", "by-status"], "orders2": []}, "eu-west-1": {"orders": []}},
            "insights": [],
            "scaled": [],
            "messages": [],
            "last_status": "Complete",
            "denied": [],
            "throttles": {},
            "waits_for": {},
        }

    def start(self, arguments: str) -> "subprocess.Popen[str]":
        (self.folder / "world.json").write_text(json.dumps(self.world))
        (self.folder / "calls.jsonl").write_text("")
        command = [sys.executable, "-c", WITHOUT_WAITS, str(COLLECTOR), "--output", str(self.output)]
        return subprocess.Popen(
            command + arguments.split(),
            cwd=self.folder,
            env={"PATH": str(self.folder), "HOME": str(self.folder), **NO_ACCOUNT},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def collect(self, arguments: str, status: int = 0) -> str:
        process = self.start(arguments)
        self.printed, errors = process.communicate()
        self.assertEqual(process.returncode, status, errors)
        self.assertNotIn("Traceback", errors)
        return errors

    def calls(self, operation: str = "") -> list[Json]:
        calls = map(json.loads, (self.folder / "calls.jsonl").read_text().splitlines())
        return [call for call in calls if operation in ("", call["operation"])]

    def results(self, table: str) -> list[Json]:
        return list(metrics_of(self.output, table)[1]["MetricDataResults"])

    def contents(self) -> dict[str, bytes]:
        return {name: (self.output / name).read_bytes() for name in files_in(self.output)}

    def leave_earlier_files(self, table: str) -> dict[str, bytes]:
        self.output.mkdir(exist_ok=True)
        for name in [*files_of(table), f"{table}.metrics.json"]:
            (self.output / name).write_text("earlier")
        return self.contents()

    def test_one_place_writes_into_the_output_folder(self) -> None:
        self.leave_earlier_files("orders")
        self.collect("orders --region eu-west-1 --profile other orders")
        self.assertEqual(sorted(os.listdir(self.output)), files_of("orders"))
        self.assertEqual({(call["region"], call["profile"]) for call in self.calls()}, {("eu-west-1", "other")})
        self.assertEqual(len(self.calls()), 4 + 5 + 1)  # of the table, of the region, and the metrics
        collected, _ = metrics_of(self.output, "orders")
        self.assertEqual((collected["Account"], collected["Region"]), ("222222222222", "eu-west-1"))

    def test_the_policy_allows_exactly_the_calls_made(self) -> None:
        self.collect("--all")
        policy = json.loads(COLLECTOR.with_name("collect-metrics-policy.json").read_text())
        calls = (f"{call['service']}:{call['operation'].title().replace('-', '')}" for call in self.calls())
        made = {call.replace("resourcegroupstaggingapi:", "tag:") for call in calls}
        self.assertEqual({action for statement in policy["Statement"] for action in statement["Action"]}, made)

    def test_the_days_set_the_window_and_the_period(self) -> None:
        for days, period in ((14, 60), (15, 300), (62, 300), (63, 3600)):
            self.collect("orders2" if days == 14 else f"orders2 --days {days}")
            collected, _ = metrics_of(self.output, "orders2")
            (call,) = self.calls("get-metric-data")
            self.assertEqual((call["start-time"], call["end-time"]), (collected["StartTime"], collected["EndTime"]))
            start, end = (datetime.fromisoformat(collected[key]) for key in ("StartTime", "EndTime"))
            self.assertEqual(end - start, timedelta(days=days))
            self.assertEqual(end.timestamp() % 3600, 0)
            labels = {result["Label"] for result in self.results("orders2")}
            self.assertIn(f"ConsumedReadCapacityUnits TableName=orders2 Stat=Sum Period={period}", labels)
            average = f"Stat=Average Period={max(period, 300)}"
            self.assertIn(f"ProvisionedWriteCapacityUnits TableName=orders2 {average}", labels)

    def test_a_file_holds_only_its_own_table(self) -> None:
        self.world["scaled"] = ["table/orders", "table/orders/index/by-day", "table/orders/index/gone", "table/orders2"]
        on = {"ContributorInsightsStatus": "ENABLED", "ContributorInsightsMode": "THROTTLED_KEYS"}
        self.world["insights"] = [{"TableName": "orders2"} | on, {"TableName": "orders", "IndexName": "by-day"} | on]
        self.collect("--all")
        outputs = outputs_of(self.output, "orders")
        self.assertEqual(outputs[0]["Table"]["TableName"], "orders")
        self.assertEqual(
            outputs[1:],
            [
                {"TimeToLiveDescription": {}},
                {"ContinuousBackupsDescription": {}},
                {"TableName": "orders", "KinesisDataStreamDestinations": []},
                {"TableName": "orders", "ContributorInsightsStatus": "DISABLED"},
                self.world["insights"][1],  # from the second page
                {"Tags": []},
                {"ScalableTargets": [{"ResourceId": "table/orders"}, {"ResourceId": "table/orders/index/by-day"}]},
                {"ScalingPolicies": []},
                {"ScheduledActions": []},
            ],
        )
        self.assertIn(self.world["insights"][0], outputs_of(self.output, "orders2"))
        for table, targets in (("orders", 3), ("orders2", 1)):
            results = self.results(table)
            self.assertEqual({result["Label"].split()[1] for result in results}, {f"TableName={table}"})
            statuses = ["PartialData"] * 6 * targets + ["Complete"] * 6 * targets
            self.assertEqual([result["StatusCode"] for result in results], statuses)

    def test_ids_do_not_depend_on_other_tables_or_indexes(self) -> None:
        self.collect("orders")
        before = {result["Label"]: result["Id"] for result in self.results("orders")}
        self.world["tables"]["us-east-1"] = {"accounts": [], "orders": ["by-city", "by-status", "by-day"]}
        self.collect("--all")
        after = {result["Label"]: result["Id"] for result in self.results("orders")}
        self.assertLess(before.items(), after.items())
        self.assertEqual(len(set(after.values())), 6 * 4)

    def test_batches_stay_within_their_limits(self) -> None:
        names = [f"table{number}" for number in range(9)]
        self.world["tables"]["us-east-1"] = {name: [f"index{number}" for number in range(9)] for name in names}
        # A table has 60 queries, so 8 fit in 500. In 7 days it has up to 10 * (4 * 10,080 + 2 * 2,016) = 443,520
        # points, so 3 fit in 1.5 million.
        for days, sizes in ((1, [60, 480]), (7, [180, 180, 180])):
            self.collect(f"--all --days {days}")
            self.assertEqual(sorted(call["queries"] for call in self.calls("get-metric-data")), sizes)
            self.assertEqual(len(self.calls("describe-scalable-targets")), 1)
            self.assertEqual(files_in(self.output), files_of(*names))

    def test_calls_run_side_by_side(self) -> None:
        self.world["waits_for"] = {"describe-time-to-live": 2}
        self.collect("--all")
        self.assertEqual(files_in(self.output), files_of("orders", "orders2"))

    def test_one_job_is_enough(self) -> None:
        self.collect("--all --jobs 1")
        self.assertEqual(files_in(self.output), files_of("orders", "orders2"))

    def test_several_places_get_a_folder_each(self) -> None:
        errors = self.collect("--all --profile main,same --profile other --region us-east-1,eu-west-1,eu-north-1")
        tables = ["us-east-1/orders", "us-east-1/orders2", "eu-west-1/orders"]
        expected = [f"{account}/{table}" for account in ("111111111111", "222222222222") for table in tables]
        self.assertEqual(files_in(self.output), files_of(*expected))
        self.assertEqual(len(self.calls("get-metric-data")), 2 * 2)
        self.assertIn("skipped same eu-west-1, which is the same account and region as main eu-west-1", errors)
        self.assertIn("there are no tables in other eu-north-1", errors)

    def test_a_named_table_need_not_be_in_every_region(self) -> None:
        self.assertIn("no table orders2 in eu-west-1", self.collect("orders2 orders --region eu-west-1,us-east-1"))
        tables = ["us-east-1/orders", "us-east-1/orders2", "eu-west-1/orders"]
        self.assertEqual(files_in(self.output / "111111111111"), files_of(*tables))

    def test_a_table_that_is_nowhere_fails(self) -> None:
        for regions in ("us-east-1", "us-east-1,eu-west-1"):
            self.assertIn("nothing was saved for: -typo\n", self.collect(f"-typo orders --region {regions}", 1))

    def test_a_failed_table_keeps_its_files_and_spares_the_others(self) -> None:
        for operation in ("describe-table", "describe-time-to-live", "describe-continuous-backups"):
            earlier = self.leave_earlier_files("orders")
            self.world["denied"] = [f"{operation} orders"]
            self.assertIn("nothing was saved for: orders\n", self.collect("--all", 1))
            self.assertLess(earlier.items(), self.contents().items())
            for name in files_of("orders2"):
                (self.output / name).unlink()
            self.assertEqual(len(self.calls(operation)), 2)  # a refusal is not retried

    def test_a_failed_shared_call_fails_its_tables(self) -> None:
        earlier = self.leave_earlier_files("orders")
        for operation in ("get-metric-data", "describe-scheduled-actions"):
            self.world["denied"] = [operation]
            self.assertIn("nothing was saved for: orders, orders2\n", self.collect("--all", 1))
            self.assertEqual(self.contents(), earlier)
        self.world["denied"] = ["list-tables"]
        self.assertIn("AccessDeniedException", self.collect("--all", 1))

    def test_a_file_that_cannot_be_written_fails_its_table(self) -> None:
        name = "x" * 244  # fits in 255 bytes with ".table.json", but not with the other ending
        self.world["tables"]["us-east-1"][name] = []
        self.assertIn(f"nothing was saved for: {name}\n", self.collect("--all", 1))
        self.assertEqual(sorted(os.listdir(self.output)), files_of("orders", "orders2"))

    def test_an_unknown_setting_is_left_out(self) -> None:
        self.world["denied"] = ["describe-kinesis-streaming-destination", "list-contributor-insights", "get-resources"]
        errors = self.collect("orders")
        for what in ("the Kinesis setting of orders", "Contributor Insights", "tags"):
            self.assertIn(f"left out {what}: An error occurred (AccessDeniedException)", errors)
        unknown = {"KinesisDataStreamDestinations", "ContributorInsightsStatus", "Tags"}
        self.assertEqual(unknown & settings_of(self.output, "orders").keys(), set())

    def test_incomplete_metrics_are_kept_and_named(self) -> None:
        self.assertNotIn("incomplete", self.collect("orders"))
        self.world |= {"last_status": "InternalError", "messages": [{"Code": "Lost", "Value": "Data was lost"}]}
        self.assertIn("orders may be incomplete: InternalError, Data was lost", self.collect("orders"))
        self.assertEqual(self.results("orders")[-1]["StatusCode"], "InternalError")
        self.assertEqual(metrics_of(self.output, "orders")[1]["Messages"], self.world["messages"])

    def test_throttled_calls_wait_longer_each_time(self) -> None:
        for throttles, status, retries in ((2, 0, 2), (6, 1, 5)):
            self.world["throttles"] = {"get-metric-data": throttles}
            self.collect("orders", status)
            self.assertEqual(len(self.calls("get-metric-data")), 1 + retries)
            waits = [float(wait) for wait in self.printed.split()]
            self.assertEqual([2**step / 2 <= wait <= 2**step for step, wait in enumerate(waits)], [True] * retries)

    def test_a_stopped_run_leaves_nothing_behind(self) -> None:
        earlier = self.leave_earlier_files("orders")
        self.world["waits_for"] = {"get-metric-data": 2}
        process = self.start("orders")
        while process.poll() is None and not self.calls("get-metric-data"):
            time.sleep(0.01)
        process.terminate()
        _, errors = process.communicate()
        self.assertEqual((process.returncode, errors), (130, ""))
        self.assertEqual(self.contents(), earlier)
        self.assertRaises(ProcessLookupError, os.kill, self.calls("get-metric-data")[0]["process"], 0)

    def test_wrong_usage_makes_no_call(self) -> None:
        options = ("--all", "--days 0", "--days 455", "--days x", "--days", "--jobs 0", "--region a,", "--what", "../a")
        for arguments in ("", *(f"orders {option}" for option in options)):
            self.collect(arguments, 2)
            self.assertEqual(self.calls(), [], arguments)

    def test_an_empty_region_or_a_missing_cli_is_wrong_usage(self) -> None:
        self.assertIn("there are no tables", self.collect("--all --region eu-north-1", 2))
        (self.folder / "aws").unlink()
        self.assertIn("the AWS CLI is not on the PATH", self.collect("orders", 2))


@unittest.skipUnless(sys.platform == "linux", "the CLI is loaded once only on Linux")
class LoadedCliTest(CollectorTest):
    """All of the above holds too for a CLI that is a Python script."""

    CALLS = 4 + 5 + 1  # for one table

    def setUp(self) -> None:
        super().setUp()
        self.install(self.folder)

    def write_program(self, path: Path, text: str) -> None:
        path.write_text(text)
        path.chmod(0o755)

    def install(self, folder: Path, before: str = "") -> None:
        (folder / "awscli").mkdir(parents=True, exist_ok=True)
        (folder / "awscli/__init__.py").touch()
        (folder / "awscli/clidriver.py").write_text(before + CLI_DRIVER)
        self.write_program(folder / "aws", CLI_SCRIPT)

    def imports(self) -> int:
        return len((self.folder / "imports").read_text().split())

    def test_the_cli_is_imported_once_and_each_call_is_a_process(self) -> None:
        self.collect("orders")
        self.assertEqual((self.imports(), len({call["process"] for call in self.calls()})), (1, self.CALLS))

    def test_a_wrapper_is_started_for_each_call(self) -> None:
        self.install(self.folder / "real")
        self.write_program(self.folder / "aws", '#!/bin/sh\nexec real/aws "$@" --profile=other\n')
        self.collect("orders")
        self.assertEqual((self.imports(), {call["profile"] for call in self.calls()}), (self.CALLS, {"other"}))

    def test_a_pyenv_shim_leads_to_the_cli_of_its_version(self) -> None:
        version = self.folder / "version"
        self.install(version)
        (version / "python").symlink_to(sys.executable)
        self.write_program(self.folder / "pyenv", f'#!/bin/sh\nshift\nPATH="{version}:$PATH"\nexec "$@"\n')
        shim = f'#!/bin/sh\nprogram="${{0##*/}}"\nexec "{self.folder}/pyenv" exec "$program" "$@"\n'
        for name in ("aws", "python"):
            self.write_program(self.folder / name, shim)
        self.collect("orders")
        self.assertEqual((self.imports(), len(self.calls())), (1, self.CALLS))

    def test_a_cli_that_starts_a_thread_is_not_forked(self) -> None:
        self.install(self.folder, "import _thread, time\n_thread.start_new_thread(time.sleep, (60,))\n")
        self.collect("orders")
        self.assertEqual(self.imports(), 1 + self.CALLS)

    def test_the_idle_log_thread_of_version_2_does_not_count(self) -> None:
        log_thread = """
import pathlib, threading, time
thread = threading.Thread(target=time.sleep, args=(60,), daemon=True)
thread.start()
pathlib.Path(f"/proc/self/task/{thread.native_id}/comm").write_text("AwsLogger")
"""
        self.install(self.folder, log_thread)
        self.collect("orders")
        self.assertEqual(self.imports(), 1)

    def test_a_broken_cli_shows_its_own_error(self) -> None:
        self.install(self.folder, "raise SystemExit('botocore is missing')\n")
        self.assertIn("orders: botocore is missing", self.collect("orders", 1))

    def test_the_run_outlives_the_loaded_cli(self) -> None:
        self.world["waits_for"] = {"get-metric-data": 2}
        process = self.start("orders")
        while process.poll() is None and not self.calls("get-metric-data"):
            time.sleep(0.01)
        os.kill(self.calls()[0]["parent"], signal.SIGKILL)
        process.communicate()
        self.assertEqual((process.returncode, files_in(self.output)), (0, files_of("orders")))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
