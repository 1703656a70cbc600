"""Emulators on 127.0.0.1, a bare client and `ddbcap record` itself, for the tests of the recorder."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from emit_mock_aws import REGION, Json, folder_of, mock_aws, skip, wait_for_port

DDBCAP = str(Path(sys.argv[1]).resolve())
SCRIPTS = Path(__file__).resolve().parent
ROOT = SCRIPTS.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
NODE_MODULES = Path(os.environ.get("DDBCAP_TOOLS") or CACHE / "ddbcap/tools") / "sdk/node_modules"
PATIENCE = 120  # seconds
SCRATCH = tempfile.TemporaryDirectory()

# Nothing else is inherited, so no tool finds real credentials or another endpoint.
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "HOME": SCRATCH.name,
    "NODE_PATH": str(NODE_MODULES),
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_EC2_METADATA_DISABLED": "true",
    "npm_config_update_notifier": "false",
}

# Read and write units, by table or table/index.
Units = dict[str, tuple[float, float]]


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def free_port() -> int:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return int(free.getsockname()[1])


def port_of(url: str) -> int:
    return int(url.rsplit(":", 1)[1])


def need_packages(*names: str) -> None:
    folder_of("node")
    for name in names:
        if not (NODE_MODULES / name).is_dir():
            skip(f"{name} must be in {NODE_MODULES}; .ci/validators.sh installs it")


def python_with_boto3() -> str:
    """moto needs boto3, so the Python beside it has that."""
    return str(folder_of("moto_server") / "python")


@contextmanager
def dynalite() -> Iterator[str]:
    need_packages("dynalite")
    port = free_port()
    command = ["node", str(NODE_MODULES / "dynalite/cli.js"), "--host", "127.0.0.1", "--port", str(port)]
    at_once = [f"--{verb}TableMs=0" for verb in ("create", "update", "delete")]
    with subprocess.Popen(command + at_once, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for_port(port, server)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@contextmanager
def moto() -> Iterator[str]:
    with mock_aws() as aws:
        yield aws.url


@dataclass
class Reply:
    status: int
    headers: dict[str, str]  # in lower case
    body: bytes

    @property
    def json(self) -> Json:
        return dict(json.loads(self.body))

    @property
    def error(self) -> str:
        return "" if self.status == 200 else str(self.json["__type"].split("#")[-1])


def headers_for(op: str) -> dict[str, str]:
    scope = f"dummy/20270101/{REGION}/dynamodb/aws4_request"
    return {
        "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0",
        "Content-Type": "application/x-amz-json-1.0",
        "X-Amz-Date": "20270101T000000Z",
        "X-Amz-Target": f"DynamoDB_20120810.{op}",
    }


def reply_of(response: http.client.HTTPResponse) -> Reply:
    return Reply(response.status, {name.lower(): value for name, value in response.getheaders()}, response.read())


class Client:
    """One connection, with no retries."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.connection = http.client.HTTPConnection("127.0.0.1", port_of(url), timeout=PATIENCE)

    def send(self, body: Any, headers: dict[str, str], path: str = "/", method: str = "POST") -> Reply:
        self.connection.request(method, path, body, headers)
        return reply_of(self.connection.getresponse())

    def attempt(
        self, op: str, request: Json, journey: str = "", headers: dict[str, str] | None = None, path: str = "/"
    ) -> Reply:
        named = {"X-Ddbcap-Journey": journey} if journey else {}
        return self.send(json.dumps(request).encode(), headers_for(op) | named | (headers or {}), path)

    def call(self, op: str, request: Json, journey: str = "", **more: Any) -> Json:
        reply = self.attempt(op, request, journey, **more)
        assert reply.status == 200, f"{op} gave {reply.status}: {reply.body[:300]!r}"
        return reply.json

    def start_run(self, journey: str) -> None:
        assert self.send(b"", {}, f"/ddbcap/journey/{journey}").status == 200

    def create_table(self, definition: Json) -> None:
        self.call("CreateTable", definition)
        name = {"TableName": definition["TableName"]}
        while self.call("DescribeTable", name)["Table"]["TableStatus"] != "ACTIVE":
            pass

    def delete_table(self, name: str) -> None:
        self.call("DeleteTable", {"TableName": name})
        while self.attempt("DescribeTable", {"TableName": name}).status == 200:
            pass

    def fill(self, table: str, items: Sequence[Json]) -> None:
        for start in range(0, len(items), 25):
            puts = [{"PutRequest": {"Item": one}} for one in items[start : start + 25]]
            self.call("BatchWriteItem", {"RequestItems": {table: puts}}, "setup")


def key_schema(*names: str) -> list[Json]:
    return [{"AttributeName": name, "KeyType": kind} for name, kind in zip(names, ("HASH", "RANGE"))]


def index(name: str, key: Sequence[str], projection: str | list[str]) -> Json:
    listed = {"ProjectionType": "INCLUDE", "NonKeyAttributes": projection}
    written = listed if isinstance(projection, list) else {"ProjectionType": projection}
    return {"IndexName": name, "KeySchema": key_schema(*key), "Projection": written}


def table(name: str, key: Sequence[str] = ("pk", "sk"), gsis: Sequence[Json] = (), lsis: Sequence[Json] = ()) -> Json:
    """The request that makes it. All of its keys are strings."""
    keys = {*key, *(part["AttributeName"] for one in (*gsis, *lsis) for part in one["KeySchema"])}
    indexes = {"GlobalSecondaryIndexes": list(gsis), "LocalSecondaryIndexes": list(lsis)}
    return {
        "TableName": name,
        "BillingMode": "PAY_PER_REQUEST",
        "KeySchema": key_schema(*key),
        "AttributeDefinitions": [{"AttributeName": one, "AttributeType": "S"} for one in sorted(keys)],
    } | {kind: some for kind, some in indexes.items() if some}


def strings(**values: str) -> Json:
    return {name: {"S": value} for name, value in values.items()}


def values(**texts: str) -> Json:
    return {"ExpressionAttributeValues": {f":{name}": value for name, value in strings(**texts).items()}}


def size_of(attributes: Json) -> int:
    return sum(len(name) + len(value["S"]) for name, value in attributes.items())


def item(size: int, **texts: str) -> Json:
    """These strings, and a `pad` that brings the item to `size` bytes."""
    room = size - size_of(strings(**texts, pad=""))
    assert room > 0
    return strings(**texts, pad="x" * room)


def ddbcap(*arguments: str, folder: Path | None = None, **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [DDBCAP, *arguments],
        cwd=folder or SCRATCH.name,
        env=ENVIRONMENT | variables,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


class Recording:
    """One `ddbcap record`: how it ended, and what it wrote."""

    client: Client  # of the proxy, while that runs with no command

    def __init__(self, upstream: str, path: Path | None = None) -> None:
        self.path = path or new_folder() / "recording.json"
        self.arguments = ["record", "--upstream", upstream, "--output", str(self.path)]
        self.status = -1
        self.output = ""
        self.remarks = ""

    def expect(self, status: int) -> None:
        assert self.status == status, f"record gave {self.status}, not {status}:\n{self.output}\n{self.remarks}"

    @property
    def file(self) -> Json:
        return dict(json.loads(self.path.read_text()))

    @cached_property
    def report(self) -> Json:
        result = ddbcap("estimate", str(self.path), "--format", "json")
        assert result.returncode == 0, result.stderr
        return dict(json.loads(result.stdout))

    @property
    def journeys(self) -> dict[str, Json]:
        return {journey["name"]: journey for journey in self.report["journeys"]}

    def units(self, journey: str) -> Units:
        """Without the targets that take none."""
        found = self.journeys[journey]["units"] if journey in self.journeys else {}
        rounded = {target: (round(one["read"], 6), round(one["write"], 6)) for target, one in found.items()}
        return {target: units for target, units in rounded.items() if any(units)}

    def flagged(self, finding: str) -> set[str]:
        return {name for one in self.report["findings"] if one["id"] == finding for name in one["patterns"]}


def record(
    upstream: str, *command: str, path: Path | None = None, status: int = 0, **variables: str
) -> Recording:
    recording = Recording(upstream, path)
    result = ddbcap(*recording.arguments, "--", *command, **variables)
    recording.status, recording.output, recording.remarks = result.returncode, result.stdout, result.stderr
    recording.expect(status)
    return recording


@contextmanager
def started(*arguments: str) -> Iterator["subprocess.Popen[str]"]:
    """ddbcap, in a process group of its own, with its output in pipes."""
    pipes: Json = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([DDBCAP, *arguments], env=ENVIRONMENT, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def recorded(
    upstream: str, *flags: str, path: Path | None = None, status: int = 0, end_by: int = signal.SIGINT
) -> Iterator[Recording]:
    """Records with no command, and ends that by a signal."""
    recording = Recording(upstream, path)
    with started(*recording.arguments, *flags) as process:
        assert process.stderr
        first_line = process.stderr.readline()
        assert "AWS_ENDPOINT_URL_DYNAMODB=http://127.0.0.1:" in first_line, first_line
        recording.client = Client(first_line.strip().split("=")[1])
        yield recording
        process.send_signal(end_by)
        recording.output, recording.remarks = process.communicate(timeout=PATIENCE)
        recording.status = process.returncode
    recording.client.connection.close()
    recording.expect(status)


def same(found: Any, expected: Any) -> None:
    assert found == expected, f"\n  found    {found!r}\n  expected {expected!r}"


def run_tests(namespace: Json, *arguments: Any) -> None:
    """Calls each function whose name starts with `test_`, and fails at the end if any did."""
    tests: dict[str, Callable[..., None]] = {name: one for name, one in namespace.items() if name.startswith("test_")}
    failed = []
    for name, test in tests.items():
        try:
            test(*arguments)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    print(f"{len(tests) - len(failed)} of {len(tests)} tests passed")
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")
