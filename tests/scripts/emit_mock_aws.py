"""A mock of AWS on 127.0.0.1, for the tests that run what `ddbcap emit` writes."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]
REGION = "us-east-1"
TARGETS = {
    "dynamodb": "DynamoDB_20120810",
    "application-autoscaling": "AnyScaleFrontendService",
    "kms": "TrentService",
}

# The provider lists a scalable target's tags, which moto cannot.
SERVER = """
from moto.applicationautoscaling.responses import ApplicationAutoScalingResponse
from moto.server import main
ApplicationAutoScalingResponse.list_tags_for_resource = lambda self: '{"Tags": {}}'
main()
"""


def skip(reason: str) -> None:
    print(f"skipped: {reason}")
    sys.exit(77)


def folder_of(tool: str) -> Path:
    found = shutil.which(tool)
    if not found:
        skip(f"{tool} must be on PATH")
    return Path(str(found)).parent


class MockAws:
    def __init__(self, port: int, folder: Path, tools: Path) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self.folder = folder
        # Nothing is inherited, so no tool finds real credentials or another endpoint.
        self.environment = {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "HOME": str(folder),
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_ENDPOINT_URL": self.url,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_DISABLE_REQUEST_COMPRESSION": "true",
            "AWS_PAGER": "",
            "CHECKPOINT_DISABLE": "1",
        }

    def call(self, service: str, operation: str, **parameters: Any) -> Json:
        scope = f"test/20270101/{REGION}/{service}/aws4_request"
        headers = {
            "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0",
            "Content-Type": "application/x-amz-json-1.0",
            "X-Amz-Target": f"{TARGETS[service]}.{operation}",
        }
        request = urllib.request.Request(self.url, json.dumps(parameters).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return dict(json.loads(response.read() or "{}"))

    def create_table(self, name: str, **settings: Any) -> None:
        indexes = settings.get("GlobalSecondaryIndexes", [])
        keys = ["id"] + [index["KeySchema"][0]["AttributeName"] for index in indexes]
        self.call(
            "dynamodb",
            "CreateTable",
            TableName=name,
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
            AttributeDefinitions=[{"AttributeName": key, "AttributeType": "S"} for key in keys],
            **settings,
        )

    def table(self, name: str) -> Json:
        return dict(self.call("dynamodb", "DescribeTable", TableName=name)["Table"])

    def scaling(self, kind: str, table: str = "") -> list[Json]:
        """The ScalableTargets, ScalingPolicies or ScheduledActions of one table, or of all."""
        found = self.call("application-autoscaling", f"Describe{kind}", ServiceNamespace="dynamodb")[kind]
        return [one for one in found if not table or one["ResourceId"].split("/")[1] == table]

    def run(self, *command: str, **variables: str) -> str:
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment | variables, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, f"{command} gave {result.returncode}:\n{result.stdout}\n{result.stderr}"
        return result.stdout

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)


def wait_for_port(port: int, server: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError("moto did not start")


@contextmanager
def mock_aws(added_calls: str = "") -> Iterator[MockAws]:
    """`added_calls` is Python that the server runs first."""
    tools = folder_of("moto_server")
    if not (tools / "python").exists():
        skip(f"moto's Python must be in {tools}")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        aws = MockAws(port, Path(folder), tools)
        command = [str(tools / "python"), "-c", added_calls + SERVER, "-H", "127.0.0.1", "-p", str(port)]
        with subprocess.Popen(
            command, env=aws.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as server:
            try:
                wait_for_port(port, server)
                yield aws
            finally:
                server.terminate()
