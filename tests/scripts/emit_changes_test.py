"""Runs the commands of `emit changes` on moto with the real AWS CLI. Usage: emit_changes_test.py DDBCAP"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from emit_mock_aws import Json, MockAws, folder_of, mock_aws, skip

KINDS = ["ScalableTargets", "ScalingPolicies", "ScheduledActions"]
TABLES = ["fixed", "scaled", "leaving", "joining"]
WORKLOAD = """
sources: [live.json]
patterns: {}
set:
  tables.fixed.capacity: {read: 50, write: {min: 10, max: 200, target: 60%}}
  tables.scaled.capacity.write:
    {min: 20, max: 900, target: 50%, schedule: [{cron: "0 7 * * ? *", timezone: Europe/Paris, min: 300}]}
  tables.leaving.capacity: on-demand
  tables.joining.capacity: {read: 30, write: 40}
  tables.joining.indexes.by-status.capacity: {read: 5, write: 45}
"""


def units(read: int, write: int) -> Json:
    return {"ReadCapacityUnits": read, "WriteCapacityUnits": write}


def scale_writes(aws: MockAws, table: str) -> None:
    def call(operation: str, **parameters: object) -> None:
        aws.call(
            "application-autoscaling",
            operation,
            ServiceNamespace="dynamodb",
            ResourceId=f"table/{table}",
            ScalableDimension="dynamodb:table:WriteCapacityUnits",
            **parameters,
        )

    metric = {"PredefinedMetricType": "DynamoDBWriteCapacityUtilization"}
    call("RegisterScalableTarget", MinCapacity=5, MaxCapacity=500)
    call(
        "PutScalingPolicy",
        PolicyName="the team's $policy",
        PolicyType="TargetTrackingScaling",
        TargetTrackingScalingPolicyConfiguration={"TargetValue": 70, "PredefinedMetricSpecification": metric},
    )
    call(
        "PutScheduledAction",
        ScheduledActionName="-old; `action`",
        Schedule="cron(0 9 * * ? *)",
        ScalableTargetAction={"MinCapacity": 100},
    )


def create_tables(aws: MockAws) -> None:
    aws.create_table("fixed", ProvisionedThroughput=units(20, 1000))
    for name in ["scaled", "leaving"]:
        aws.create_table(name, ProvisionedThroughput=units(10, 10))
        scale_writes(aws, name)
    index = {
        "IndexName": "by-status",
        "KeySchema": [{"AttributeName": "status", "KeyType": "HASH"}],
        "Projection": {"ProjectionType": "ALL"},
    }
    aws.create_table("joining", BillingMode="PAY_PER_REQUEST", GlobalSecondaryIndexes=[index])


def changes_now(aws: MockAws, ddbcap: str) -> Json:
    outputs = [{"Table": aws.table(name)} for name in TABLES] + [{kind: aws.scaling(kind)} for kind in KINDS]
    aws.write("live.json", "\n".join(json.dumps(output) for output in outputs))
    return dict(json.loads(aws.run(ddbcap, "emit", "changes", "w.yaml", "--option", "configured", "-f", "json")))


def check_tables(aws: MockAws) -> None:
    def held(owner: Json) -> Json:
        return {name: owner["ProvisionedThroughput"][name] for name in units(0, 0)}

    assert held(aws.table("fixed")) == units(50, 10)
    assert aws.table("leaving")["BillingModeSummary"]["BillingMode"] == "PAY_PER_REQUEST"
    assert not aws.scaling("ScalableTargets", "leaving")
    joining = aws.table("joining")
    assert joining["BillingModeSummary"]["BillingMode"] == "PROVISIONED"
    assert (held(joining), held(joining["GlobalSecondaryIndexes"][0])) == (units(30, 40), units(5, 45))
    (policy,) = aws.scaling("ScalingPolicies", "scaled")
    assert policy["PolicyName"] == "the team's $policy"
    assert policy["TargetTrackingScalingPolicyConfiguration"]["TargetValue"] == 50
    assert [one["Schedule"] for one in aws.scaling("ScheduledActions", "scaled")] == ["cron(0 7 * * ? *)"]


def main() -> None:
    ddbcap = str(Path(sys.argv[1]).resolve())
    if not (folder_of("moto_server") / "aws").exists():
        skip("the AWS CLI must be beside moto_server")
    with mock_aws() as aws:
        create_tables(aws)
        aws.write("w.yaml", WORKLOAD)
        tables = changes_now(aws, ddbcap)["tables"]
        assert [table["name"] for table in tables] == TABLES

        def run_steps(table: Json) -> None:
            for step in table["steps"]:
                for command in step["commands"]:
                    aws.run("sh", "-ec", command)

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(run_steps, tables))
        check_tables(aws)
        left = changes_now(aws, ddbcap)
        assert not left["changed"], json.dumps(left, indent=2)
    print("the commands ran, and nothing is left to change")


if __name__ == "__main__":
    main()
