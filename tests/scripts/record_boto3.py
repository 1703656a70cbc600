"""Makes the calls in a JSON file with boto3, and prints what each gave. A header names their journeys.

Usage: record_boto3.py CALLS
"""

import base64
import json
import os
import sys
from pathlib import Path
from typing import Any

import boto3
from botocore import xform_name
from botocore.exceptions import ClientError

assert os.environ["AWS_ENDPOINT_URL_DYNAMODB"].startswith("http://127.0.0.1:")
client = boto3.client("dynamodb")
named: dict[str, str] = {}
client.meta.events.register("before-call.dynamodb", lambda params, **_: params["headers"].update(named))


def with_bytes(value: dict[str, Any]) -> dict[str, Any]:
    return {"B": base64.b64decode(value["B"])} if list(value) == ["B"] else value


def make(call: dict[str, Any]) -> dict[str, Any]:
    named["X-Ddbcap-Journey"] = call["journey"]
    method = xform_name(call["op"])
    try:
        if call["pages"]:
            replies = list(client.get_paginator(method).paginate(**call["input"]))
        else:
            replies = [getattr(client, method)(**call["input"])]
    except ClientError as error:
        return {"error": error.response["Error"]["Code"], "consumed": []}
    return {"error": "", "consumed": [reply.get("ConsumedCapacity") for reply in replies]}


print(json.dumps([make(call) for call in json.loads(Path(sys.argv[1]).read_text(), object_hook=with_bytes)]))
