"""`ddbcap record` as a proxy and as a command: what passes through it, what it counts, and how it ends.

Usage: record_proxy_test.py DDBCAP
"""

import http.client
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from record_fake_upstream import error, fake_upstream, reply
from record_tools import (
    DDBCAP,
    ENVIRONMENT,
    PATIENCE,
    SCRIPTS,
    Client,
    Recording,
    Reply,
    ddbcap,
    dynalite,
    free_port,
    headers_for,
    index,
    item,
    need_packages,
    new_folder,
    port_of,
    python_with_boto3,
    record,
    recorded,
    reply_of,
    run_tests,
    same,
    started,
    strings,
    table,
    values,
)


def key(pk, sk="a"):
    return strings(pk=pk, sk=sk)


def get(pk, sk="a"):
    return {"TableName": "things", "Key": key(pk, sk)}


def put(pk, size=2000, **texts):
    return {"TableName": "things", "Item": item(size, pk=pk, sk="a", **texts)}


GET = get("stored")  # 9,000 bytes, so 1.5 units
GET_BODY = json.dumps(GET).encode()
OLD = '{"recording_version": 1, "tables": {}, "journeys": {}, "patterns": {}, "not_read": []}\n'


def reads(units):
    return {"things": (units, 0)}


def writes(units):
    return {"things": (0, units)}


def old_recording():
    path = new_folder() / "recording.json"
    path.write_text(OLD)
    return path


def check_untouched(path):
    same(list(path.parent.iterdir()), [path])
    same(path.read_text(), OLD)


def after_one_call(then=""):
    """A command that makes one call, and then runs these lines."""
    lines = f"""
import http.client, os, signal, sys, time
url = os.environ["AWS_ENDPOINT_URL_DYNAMODB"]
connection = http.client.HTTPConnection("127.0.0.1", int(url.rsplit(":", 1)[1]))
connection.request("POST", "/one", {GET_BODY!r}, {headers_for("GetItem")!r})
connection.getresponse().read()
{then}"""
    return sys.executable, "-c", lines


def connection_to(recording):
    return socket.create_connection(("127.0.0.1", port_of(recording.client.url)), PATIENCE)


def head(op, **more):
    headers = {"Host": "127.0.0.1"} | headers_for(op) | {name.replace("_", "-"): text for name, text in more.items()}
    return "".join(["POST / HTTP/1.1\r\n", *(f"{name}: {text}\r\n" for name, text in headers.items()), "\r\n"]).encode()


def reply_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return reply_of(response)


# What passes through


def test_replies_are_the_emulators(url):
    calls = [
        ("GetItem", GET),
        ("GetItem", GET | {"ProjectionExpression": "sk", "ReturnConsumedCapacity": "TOTAL"}),
        ("GetItem", GET | {"TableName": "no-such-table"}),
        ("GetItem", GET | {"Key": {}}),
        ("PutItem", put("stored") | {"ConditionExpression": "attribute_not_exists(pk)"}),
        ("DescribeTable", {"TableName": "things"}),
        ("ExecuteStatement", {"Statement": "SELECT * FROM things"}),
    ]
    with recorded(url) as recording:
        for op, request in calls:
            direct, proxied = (client.attempt(op, request) for client in (Client(url), recording.client))
            same((proxied.status, proxied.body), (direct.status, direct.body))
            same(proxied.headers["content-type"], direct.headers["content-type"])
            same(proxied.headers["x-amz-crc32"], str(zlib.crc32(direct.body)))


def test_bytes_pass_unchanged_both_ways(url):
    body = b'{ "Key":{"sk":{"S":"\\u0061"},"pk":{"S":"caf\xc3\xa9"}},\n"TableName" : "things" }'
    odd = Reply(200, {"x-amz-crc32": "1", "x-amzn-requestid": "R"}, b' { "Other" : 1.50 }\n')
    page = Reply(503, {"content-type": "text/html"}, b"<h1>\xff</h1>")
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        upstream.script("GetItem", page, odd)
        for sent in (page, odd):
            found = recording.client.send(body, headers_for("GetItem") | {"X-Own": "kept"}, "/named/run")
            same((found.status, found.body), (sent.status, sent.body))
            assert sent.headers.items() <= found.headers.items()
        seen = upstream.seen[-1]
        same((seen.body, seen.path, seen.headers["x-own"]), (body, "/", "kept"))
        same(seen.headers["authorization"], headers_for("GetItem")["Authorization"])


def test_replies_in_chunks_or_up_to_a_close(url):
    chunked = b"HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n"
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        upstream.script("GetItem", chunked, b"HTTP/1.0 200 OK\r\n\r\n{}")
        for _ in range(2):
            same(recording.client.call("GetItem", GET, "gets"), {})
    same(recording.units("gets"), reads(1))


def test_calls_of_other_services_pass_unmetered(url):
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        upstream.script("SendMessage", reply({"sent": True}))
        same(recording.client.send(b"{}", {"X-Amz-Target": "AmazonSQS.SendMessage"}, "/queue").json, {"sent": True})
        same(upstream.seen[-1].path, "/queue")
        recording.client.call("GetItem", GET)
    same((list(recording.file["patterns"]), recording.file["not_read"]), (["get-things"], []))


def test_connections_are_kept_alive(url):
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording, connection_to(recording) as connection:
        for _ in range(5):
            connection.sendall(head("GetItem", Content_Length=len(GET_BODY)) + GET_BODY)
            same(reply_on(connection).status, 200)
        same(len({seen.port for seen in upstream.seen}), 1)
        connection.sendall(head("GetItem", Content_Length=len(GET_BODY), Connection="close") + GET_BODY)
        same(reply_on(connection).status, 200)
        same(connection.recv(1), b"")


def test_a_connection_that_closes_under_the_recorders_read_is_opened_again(url):
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        upstream.script("GetItem", b"")
        recording.client.call("PutItem", put("reopened"), "put")
    same((recording.units("put"), recording.file["not_read"]), (writes(2), []))


def test_chunked_bodies_and_expect(url):
    with recorded(url) as recording, connection_to(recording) as connection:
        chunks = iter([GET_BODY[:10], GET_BODY[10:]])
        same(recording.client.send(chunks, headers_for("GetItem"), "/chunked").json["Item"]["pk"], {"S": "stored"})
        connection.sendall(head("GetItem", Content_Length=len(GET_BODY), Expect="100-continue", X_Ddbcap_Journey="x"))
        go_on = b"HTTP/1.1 100 Continue\r\n\r\n"
        same(connection.recv(len(go_on), socket.MSG_WAITALL), go_on)
        connection.sendall(GET_BODY)
        same(reply_on(connection).status, 200)
    same((recording.units("chunked"), recording.units("x")), (reads(1.5), reads(1.5)))


def test_connections_are_served_at_the_same_time(url):
    all_have_come = threading.Barrier(4, timeout=20)

    def answer_when_all_have_come():
        all_have_come.wait()

    with fake_upstream(url) as upstream, recorded(upstream.url) as recording, ThreadPoolExecutor(4) as pool:
        upstream.script("GetItem", *[answer_when_all_have_come] * 4)
        list(pool.map(lambda run: Client(recording.client.url).call("GetItem", GET, f"get/{run}"), range(4)))
    same((recording.file["journeys"], recording.units("get")), ({"get": {"runs": 4}}, reads(1.5)))


def test_parallel_writes_to_one_key_are_taken_in_turn(url):
    # Each adds 1,024 bytes, so in whatever order they take 2, 3, ... 41 units.
    def grow(worker):
        client = Client(recording.client.url)
        for step in range(5):
            request = {"UpdateExpression": f"SET a{worker}{step} = :v", **values(v="v" * 1021)}
            client.call("UpdateItem", get("contended") | request, "grow")

    with recorded(url) as recording, ThreadPoolExecutor(8) as pool:
        list(pool.map(grow, range(8)))
    same(recording.units("grow"), writes(sum(range(2, 42))))


def test_batches_that_cross_do_not_wait_for_each_other(url):
    def write(order):
        client = Client(recording.client.url)
        members = [{"PutRequest": {"Item": put(f"cross-{n}")["Item"]}} for n in order]
        for _ in range(10):
            client.call("BatchWriteItem", {"RequestItems": {"things": members}}, "cross")

    with recorded(url) as recording, ThreadPoolExecutor(2) as pool:
        list(pool.map(write, ("abcde", "edcba")))
    same(recording.units("cross"), writes(2 * 10 * 5 * 2))


# What is counted


def test_unprocessed_parts_count_in_the_call_that_processes_them(url):
    gets = {"things": {"Keys": [key("stored"), key("nobody")]}}
    gets_left = {"things": {"Keys": [key("stored")]}}
    members = [{"PutRequest": {"Item": put(pk, size)["Item"]}} for pk, size in (("done", 2000), ("left", 5000))]
    members.append({"DeleteRequest": {"Key": key("nobody")}})
    writes_left = {"things": members[1:]}
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        upstream.script("BatchGetItem", reply({"Responses": {"things": []}, "UnprocessedKeys": gets_left}))
        upstream.script("BatchWriteItem", *[reply({"UnprocessedItems": writes_left})] * 2)
        recording.client.call("BatchGetItem", {"RequestItems": gets}, "get")
        recording.client.call("BatchGetItem", {"RequestItems": gets_left}, "get-rest")
        recording.client.call("BatchWriteItem", {"RequestItems": {"things": members}}, "write")
        for _ in range(2):
            recording.client.call("BatchWriteItem", {"RequestItems": writes_left}, "write-rest")
    found = [recording.units(name) for name in ("get", "get-rest", "write", "write-rest")]
    same(found, [reads(0.5), reads(1.5), writes(2), writes(5 + 1)])
    same(recording.journeys["write-rest"]["calls"], 1)
    assert "refused 1 call" in recording.remarks, recording.remarks


def test_each_sdks_retries_count_once(url):
    wrong_checksum = Reply(200, {"x-amz-crc32": "1"}, b"{}")
    failures = [error("InternalServerError", 500), error("ProvisionedThroughputExceededException")]
    for command, answers in (
        ((python_with_boto3(), str(SCRIPTS / "record_boto3.py")), [*failures, wrong_checksum]),
        (("node", str(SCRIPTS / "record_javascript.cjs")), failures),
    ):
        path = new_folder() / "calls.json"
        path.write_text(json.dumps([{"journey": "put", "op": "PutItem", "input": put("retried"), "pages": False}]))
        with fake_upstream(url) as upstream:
            upstream.script("PutItem", *answers)
            recording = record(upstream.url, *command, str(path))
        same(sum(seen.op == "PutItem" for seen in upstream.seen), len(answers) + 1)
        same((recording.units("put"), recording.file["not_read"]), (writes(2), []))


def test_only_the_invocation_id_makes_a_retry(url):
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        for journey, ids in (("retried", "aa"), ("repeated", "bc")):
            for one in ids:
                recording.client.call("GetItem", GET, journey, headers={"amz-sdk-invocation-id": one})
        for _ in range(2):
            recording.client.call("GetItem", GET, "without-id")
        upstream.script("GetItem", b"")
        for status in (502, 200):
            same(recording.client.attempt("GetItem", GET, "cut-off", {"amz-sdk-invocation-id": "d"}).status, status)
    found = [recording.units(name) for name in ("retried", "repeated", "without-id", "cut-off")]
    same(found, [reads(1.5), reads(3), reads(3), reads(1.5)])


def test_partiql_that_neither_emulator_runs(url):
    select = "SELECT * FROM \"things\" WHERE pk = 'many'"
    insert = {"Statement": "INSERT INTO things VALUE {'pk': ?, 'sk': ?}", "Parameters": list(key("stored").values())}
    failed, throttled = ({"Error": {"Code": code}} for code in ("DuplicateItem", "ThrottlingError"))
    by_key = {"Statement": f"{select} AND sk = 's1'"}
    exists = {"Statement": f"EXISTS({select} AND sk = 's1' AND pad IS NOT MISSING)"}
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:

        def run(journey, request, answer, op="ExecuteStatement"):
            upstream.script(op, reply(answer))
            recording.client.call(op, request, journey)

        # Five items of 3,000 bytes.
        run("between", {"Statement": f"{select} AND sk BETWEEN 's1' AND 's3'"}, {"Items": []})
        run("bounds", {"Statement": f"{select} AND sk >= 's1' AND sk < 's3' ORDER BY sk DESC"}, {"Items": []})
        run("above", {"Statement": f"{select} AND 's3' < sk"}, {"Items": []})
        run("index", {"Statement": "SELECT * FROM \"things\".\"by-team\" WHERE team = 'many'"}, {"Items": []})
        paged = {"Statement": select, "Limit": 2}
        run("pages", paged, {"Items": [], "NextToken": "one"})
        run("pages", paged | {"NextToken": "one"}, {"Items": [], "NextToken": "two"})
        run("pages", paged | {"NextToken": "two"}, {"Items": []})
        run("batch", {"Statements": [insert, insert]}, {"Responses": [failed, throttled]}, "BatchExecuteStatement")
        run("batch-read", {"Statements": [by_key, by_key]}, {"Responses": [{}, throttled]}, "BatchExecuteStatement")
        run("exists", {"TransactStatements": [exists]}, {}, "ExecuteTransaction")
    same(
        {name: recording.units(name) for name in recording.journeys},
        {
            "between": reads(1.5),
            "bounds": reads(1),
            "above": reads(0.5),
            "index": {"things/by-team": (2, 0)},
            "pages": reads(1 + 1 + 0.5),
            "batch": writes(9),
            "batch-read": reads(0.5),
            "exists": writes(2 * 3),
        },
    )
    same(recording.journeys["pages"]["calls"], 1)


def test_the_ways_to_name_a_journey_and_their_order(url):
    agent = {"User-Agent": "Boto3/1.0 md/x app/by-app lang/python"}
    with recorded(url) as recording:
        client = recording.client
        client.call("GetItem", GET | {"ConsistentRead": True})
        client.call("GetItem", GET, headers=agent)
        client.start_run("by-control")
        client.call("GetItem", GET, headers=agent)
        client.call("GetItem", GET, headers=agent, path="/by-path/")
        client.call("GetItem", GET, "by-header", headers=agent, path="/by-path")
    same(
        {name: journey["patterns"] for name, journey in recording.journeys.items()},
        {f"by-{way}": {"get-things": 1} for way in ("app", "control", "path", "header")},
    )
    same(list(recording.file["patterns"]["get-things-strong"]["uses"]), [""])


def test_each_sdk_sends_its_application_id(url):
    in_python = f"import boto3; boto3.client('dynamodb').get_item(**{GET})"
    in_javascript = f"new (require('@aws-sdk/client-dynamodb').DynamoDB)().getItem({json.dumps(GET)})"
    for command in ((python_with_boto3(), "-c", in_python), ("node", "-e", in_javascript)):
        same(record(url, *command, AWS_SDK_UA_APP_ID="nightly").units("nightly"), reads(1.5))


def test_a_journey_is_the_mean_of_its_runs(url):
    with recorded(url) as recording:
        client = recording.client
        for run, calls in (("a", 1), ("b", 3)):
            client.start_run("control")
            for _ in range(calls):
                client.call("GetItem", GET)
                client.call("GetItem", GET, f"header/{run}")
                client.call("GetItem", GET, path=f"/path/{run}")
                client.call("GetItem", GET, "one-run")
        client.start_run("control")  # which makes no call
    same(
        {name: recording.units(name) for name in recording.journeys},
        {"control": reads(6 / 3), "header": reads(6 / 2), "path": reads(6 / 2), "one-run": reads(6)},
    )


def test_a_journey_may_have_any_name(url):
    names = {"caf%C3%A9%20au%20lait": "café au lait", "v1.get": "v1.get", "get-things": "get-things", "%22:": '":'}
    with recorded(url) as recording:
        for in_path in [*names, "%FF%0A"]:
            recording.client.call("GetItem", GET, path=f"/{in_path}")
        recording.client.start_run("no-calls")
        same(recording.client.send(b"", {}, "/ddbcap/journey/").status, 404)
        same(recording.client.send(b"", {}, "/ddbcap/journey/by-get", "GET").status, 404)
    same([recording.units(name) for name in names.values()], [reads(1.5)] * len(names))
    same(len(recording.journeys), len(names) + 2)
    assert not any("\n" in name for name in recording.journeys)


def test_setup_is_served_and_left_out(url):
    with recorded(url) as recording:
        recording.client.start_run("setup")
        recording.client.call("PutItem", put("seeded", 5000))
        recording.client.call("GetItem", get("seeded"), "get")
        recording.client.call("DeleteItem", get("seeded"), "setup/2")
    same((list(recording.file["patterns"]), list(recording.journeys)), (["get-things"], ["get"]))
    same(recording.units("get"), reads(1))
    with recorded(url, status=2) as recording:
        recording.client.call("GetItem", GET, "setup")
    assert "`setup`" in recording.remarks and not recording.path.exists()


def test_a_call_that_cannot_be_metered_is_not_read(url):
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        client = recording.client
        for journey in ("whole", "unknown", "unsupported", "failed", "hidden", "garbled"):
            client.call("GetItem", GET, journey)
        upstream.script("SearchVectors", reply({"SearchResults": []}))
        client.call("SearchVectors", {"TableName": "things"}, "unknown")
        client.attempt("TransactGetItems", {"TransactItems": [{"Get": GET}]}, "unsupported")
        upstream.script("Scan", error("InternalServerError", 500), Reply(200, {}, b"not JSON"))
        client.attempt("Scan", {"TableName": "things"}, "failed")
        client.attempt("Scan", {"TableName": "things", "Limit": 1}, "garbled")
        upstream.script("GetItem", error("AccessDeniedException"))
        client.call("PutItem", put("hidden"), "hidden")
    unread = {
        "unknown": "SearchVectors",
        "unsupported": "TransactGetItems",
        "failed": "Scan",
        "garbled": "Scan",
        "hidden": "PutItem",
    }
    same({one["journey"]: one["op"] for one in recording.file["not_read"]}, unread)
    same({name for name, journey in recording.journeys.items() if journey["complete"]}, {"whole"})
    assert any(one["id"] == "not-read" and one["severity"] == "error" for one in recording.report["findings"])
    assert all(f"not read: {op}" in recording.remarks for op in unread.values()), recording.remarks


# Bad requests


def test_an_oversized_request_is_refused(url):
    body = b" " * (17 << 20)
    with recorded(url) as recording:
        for sent in (body, iter([body])):
            found = Client(recording.client.url).send(sent, headers_for("PutItem"))
            same((found.status, found.error), (413, "ValidationException"))
        recording.client.call("GetItem", GET)
    assert "16 MB" in recording.remarks


def test_a_request_that_is_not_http_is_refused(url):
    with recorded(url) as recording:
        for text in (b"\x16\x03\x01 hello\r\n\r\n", head("GetItem", Content_Length="ten")):
            with connection_to(recording) as connection:
                connection.sendall(text)
                same(reply_on(connection).status, 400)
        with connection_to(recording) as connection:
            connection.sendall(head("GetItem", Content_Length=100) + b"{")
        recording.client.call("GetItem", GET)
    assert "not valid HTTP" in recording.remarks


def test_a_malformed_call_gets_the_emulators_error_and_is_free(url):
    odd = [{"Key": 1}, {"Key": {"pk": [], "sk": {}}}, {"TableName": None}, {"AttributesToGet": 7}]
    bodies = [b"", b"{", b"[]", b'{"TableName": "\xff"}', b"[" * 2000, *(json.dumps(GET | one).encode() for one in odd)]
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        recording.client.call("GetItem", GET, "get")
        for op in ("GetItem", "PutItem", "Query", "BatchWriteItem", "TransactWriteItems", "ExecuteStatement"):
            for body in bodies:
                upstream.script(op, error("SerializationException"))
                same(recording.client.send(body, headers_for(op), "/get").error, "SerializationException")
    same((recording.units("get"), recording.file["not_read"]), (reads(1.5), []))


# How it ends


def test_a_dead_emulator(url):
    path = old_recording()
    dead = f"http://127.0.0.1:{free_port()}"
    result = ddbcap(*Recording(dead, path).arguments)
    assert result.returncode == 2 and f"{dead} does not answer" in result.stderr, result.stderr
    assert "does not answer" in record(dead, *after_one_call(), path=path, status=2).remarks
    assert "does not answer" in record(dead, *after_one_call("sys.exit(1)"), path=path, status=1).remarks
    check_untouched(path)


def test_an_emulator_that_dies_between_calls(url):
    path = old_recording()
    with ExitStack() as emulator, recorded(emulator.enter_context(dynalite()), path=path, status=2) as recording:
        recording.client.create_table(table("things"))
        recording.client.call("GetItem", GET)
        emulator.close()
        found = recording.client.attempt("GetItem", GET)
        same((found.status, found.error), (502, "EmulatorUnreachable"))
    assert "does not answer" in recording.remarks
    check_untouched(path)


def test_an_emulator_that_dies_within_a_call(url):
    path = old_recording()
    half = b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{"
    update = get("dying") | {"UpdateExpression": "SET a = :v", **values(v="v")}
    # In its reply, and then in the recorder's read of the new item.
    for op, answers, status in (("UpdateItem", [half], 502), ("GetItem", [None, b"", b""], 200)):
        with fake_upstream(url) as upstream, recorded(upstream.url, path=path, status=2) as recording:
            recording.client.call("GetItem", GET)
            upstream.script(op, *answers)
            same(recording.client.attempt("UpdateItem", update).status, status)
        assert "does not answer" in recording.remarks
        check_untouched(path)


def test_a_signal_ends_a_recording_with_no_command(url):
    for end_by in (signal.SIGINT, signal.SIGTERM):
        with recorded(url, path=old_recording(), end_by=end_by) as recording:
            recording.client.call("GetItem", GET, "get")
        same(recording.units("get"), reads(1.5))
        same(list(recording.path.parent.iterdir()), [recording.path])


def test_a_call_that_is_under_way_at_ctrl_c_is_kept(url):
    has_come = threading.Event()

    def answer_late():
        has_come.set()
        time.sleep(0.3)

    with fake_upstream(url) as upstream, ThreadPoolExecutor(1) as pool, recorded(upstream.url) as recording:
        upstream.script("GetItem", answer_late)
        call = pool.submit(recording.client.call, "GetItem", GET, "late")
        assert has_come.wait(PATIENCE)
    assert "Item" in call.result()
    same(recording.units("late"), reads(1.5))


def test_ctrl_c_stops_a_command_and_writes_nothing(url):
    path = old_recording()
    # With a handler, Python would not notice a signal that comes just before its sleep.
    ready = "print('ready', flush=True)"
    waits = f"signal.signal(signal.SIGINT, signal.SIG_DFL); {ready}; time.sleep(60)"
    stubborn = f"signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]); {ready}; signal.sigwait([signal.SIGINT])"
    stubborn += f"; {ready}; time.sleep(60)"
    for lines, signals, status in (
        (waits, [signal.SIGINT], 130),
        (waits, [signal.SIGTERM], 143),
        (stubborn, [signal.SIGINT, signal.SIGINT], 130),
    ):
        with started(*Recording(url, path).arguments, "--", *after_one_call(lines)) as process:
            for one in signals:
                same(process.stdout.readline(), "ready\n")
                process.send_signal(one)
            _, remarks = process.communicate(timeout=20)  # the pipes close only when the command has ended too
        assert process.returncode == status and "interrupted, so no recording" in remarks, remarks
        check_untouched(path)


def test_the_exit_status_is_the_commands(url):
    path = old_recording()
    record(url, *after_one_call("sys.exit(7)"), path=path, status=7)
    record(url, *after_one_call("os.kill(os.getpid(), signal.SIGKILL)"), path=path, status=128 + signal.SIGKILL)
    assert "nothing was recorded" in record(url, "true", path=path, status=2).remarks
    assert "cannot run" in record(url, str(path.parent / "no-such-program"), path=path, status=2).remarks
    check_untouched(path)
    recording = record(url, *after_one_call("print('its own')"), path=path)
    same((recording.output, recording.units("one")), ("its own\n", reads(1.5)))


def test_the_commands_environment(url):
    hidden = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_ROLE_ARN"]
    hidden += ["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE"]
    hidden += ["AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"]
    hidden += ["AWS_ENDPOINT_URL_DYNAMODB", "AWS_EC2_METADATA_DISABLED"]
    given = dict.fromkeys(hidden, "made-up") | {"AWS_DEFAULT_REGION": "eu-west-1", "OWN": "a=b", "NO_PROXY": "inside"}
    recording = record(url, *after_one_call("import json; print(json.dumps(dict(os.environ)))"), **given)
    found = json.loads(recording.output)
    assert "made-up" not in recording.output
    assert found["AWS_ENDPOINT_URL_DYNAMODB"].startswith("http://127.0.0.1:")
    expected = {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_REGION": "eu-west-1",
        "NO_PROXY": "inside,127.0.0.1",
        "OWN": "a=b",
    }
    same({name: found.get(name) for name in expected}, expected)


def test_a_wrong_upstream_is_refused_before_the_command_runs(url):
    mark = new_folder() / "ran"
    made_up = "ddbcap-made-up-name.amazonaws.com"
    for upstream, cause in (
        (f"https://{made_up}", "AWS's endpoints"),
        (f"http://{made_up.upper()}.:8000/path", "AWS's endpoints"),
        (made_up, "AWS's endpoints"),
        (url.replace("http", "https"), "plain HTTP"),
        (url.replace("//", "//user:password@"), "not a host and a port"),
    ):
        remarks = record(upstream, "touch", str(mark), status=2).remarks
        assert cause in remarks and "password" not in remarks, remarks
    assert not mark.exists()


def test_the_port(url):
    port = free_port()
    with recorded(url, "--port", str(port)) as recording:
        same(recording.client.url, f"http://127.0.0.1:{port}")
        recording.client.call("GetItem", GET)
        for taken, cause in ((port, "cannot listen"), (port_of(url), "the emulator's own port")):
            result = ddbcap(*Recording(url).arguments, "--port", str(taken))
            assert result.returncode == 2 and cause in result.stderr, result.stderr


def test_another_file_is_not_replaced(url):
    path = new_folder() / "package.json"
    path.write_text('{"name": "app"}')
    assert "is not a recording" in record(url, *after_one_call(), path=path, status=2).remarks
    same(path.read_text(), '{"name": "app"}')


def test_a_file_is_never_half_written(url):
    def allow_only_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    path = old_recording()
    command = [DDBCAP, *Recording(url, path).arguments, "--", *after_one_call()]
    result = subprocess.run(
        command, env=ENVIRONMENT, preexec_fn=allow_only_small_files, capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.returncode == 3 and path.name in result.stderr, result.stderr
    check_untouched(path)

    waits = after_one_call("print(flush=True); time.sleep(60)")
    with started(*Recording(url, path).arguments, "--", *waits) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGKILL)
    check_untouched(path)


def main():
    need_packages("dynalite", "@aws-sdk/client-dynamodb")
    python_with_boto3()
    with dynalite() as url:
        emulator = Client(url)
        emulator.create_table(table("things", gsis=[index("by-team", ["team"], "ALL")]))
        many = [item(3000, pk="many", sk=f"s{n}", team="many") for n in range(5)]
        emulator.fill("things", [item(9000, pk="stored", sk="a"), *many])
        run_tests(globals(), url)


main()
