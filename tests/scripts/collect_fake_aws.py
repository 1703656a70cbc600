"""A stand-in for the AWS CLI, for the answers that moto cannot give. It follows world.json and logs to calls.jsonl."""

from __future__ import annotations

import json
import os
import sys
import time

operation = sys.argv[2]
options = dict(argument[2:].split("=", 1) for argument in sys.argv[3:])
region = options.get("region", "us-east-1")
account = "222222222222" if options.get("profile") == "other" else "111111111111"
name = options.get("table-name", "")
with open("world.json") as file:
    world = json.load(file)
tables: dict[str, list[str]] = world["tables"].get(region, {})


def fail(code: str) -> None:
    print(f"\nAn error occurred ({code}) when calling the {operation} operation", file=sys.stderr)
    sys.exit(254)


def logged(text: str) -> int:
    with open("calls.jsonl") as log:
        return log.read().count(text)


def metric_results() -> list[dict[str, object]]:
    """Two pages as the CLI joins them, with a point in each."""
    return [
        {"Id": query["Id"], "Label": query["Label"], "Timestamps": [time], "Values": [600], "StatusCode": status}
        for time, status in ((options["start-time"], "PartialData"), (options["end-time"], world["last_status"]))
        for query in queries
    ]


def answer() -> dict[str, object]:
    if operation == "list-tables":
        return {"TableNames": list(tables)}
    if operation == "describe-table":
        if name not in tables:
            fail("ResourceNotFoundException")
        arn = f"arn:aws:dynamodb:{region}:{account}:table/{name}"
        indexes = [{"IndexName": index} for index in tables[name]]
        return {"Table": {"TableName": name, "TableArn": arn, "GlobalSecondaryIndexes": indexes}}
    if operation == "list-contributor-insights":
        page = int(options.get("next-token", 0))
        more = {"NextToken": str(page + 1)} if page + 1 < len(world["insights"]) else {}
        return {"ContributorInsightsSummaries": world["insights"][page : page + 1], **more}
    if operation == "get-metric-data":
        return {"MetricDataResults": metric_results(), "Messages": world["messages"]}
    answers: dict[str, dict[str, object]] = {
        "describe-time-to-live": {"TimeToLiveDescription": {}},
        "describe-continuous-backups": {"ContinuousBackupsDescription": {}},
        "describe-kinesis-streaming-destination": {"TableName": name, "KinesisDataStreamDestinations": []},
        "get-resources": {"ResourceTagMappingList": []},
        "describe-scalable-targets": {"ScalableTargets": [{"ResourceId": one} for one in world["scaled"]]},
        "describe-scaling-policies": {"ScalingPolicies": []},
        "describe-scheduled-actions": {"ScheduledActions": []},
    }
    return answers[operation]


queries = []
if operation == "get-metric-data":
    with open(options["metric-data-queries"].removeprefix("file://")) as file:
        queries = json.load(file)
with open("calls.jsonl", "a") as file:
    call = {"service": sys.argv[1], "operation": operation, "queries": len(queries), "process": os.getpid()}
    call["parent"] = os.getppid()
    file.write(json.dumps(call | options) + "\n")

if operation in world["waits_for"]:
    deadline = time.monotonic() + 30
    while logged(operation) < world["waits_for"][operation]:
        if time.monotonic() > deadline:
            fail("NoOtherCallCame")
        time.sleep(0.01)
if operation in world["throttles"] and logged(operation) <= world["throttles"][operation]:
    fail("ThrottlingException")
if operation in world["denied"] or f"{operation} {name}" in world["denied"]:
    fail("AccessDeniedException")
if len({query["Id"] for query in queries}) < len(queries):
    fail("ValidationError")
print(json.dumps(answer()))
