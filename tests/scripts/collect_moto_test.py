"""Runs collect-metrics with the real AWS CLI against moto, and ddbcap on its files.

Usage: collect_moto_test.py DDBCAP
"""

import json
import sys
import time
from pathlib import Path

from collect_files import COLLECTOR, files_in, files_of, metrics_of, outputs_of, settings_of
from emit_mock_aws import REGION, MockAws, folder_of, mock_aws

ACCOUNT = "123456789012"
OTHER_REGION = "eu-west-1"
TAGS = [{"Key": "team", "Value": "café"}]
STREAM = f"arn:aws:kinesis:{REGION}:{ACCOUNT}:stream/changes"
INSIGHTS = {
    "TableName": "orders",
    "IndexName": "by-status",
    "ContributorInsightsStatus": "ENABLED",
    "ContributorInsightsMode": "THROTTLED_KEYS",
}
# moto lacks these two calls.
ADDED_CALLS = f"""
import json
from moto.dynamodb.responses import DynamoHandler

def kinesis(self):
    name = self.body["TableName"]
    active = [{{"StreamArn": "{STREAM}", "DestinationStatus": "ACTIVE"}}]
    return json.dumps({{"TableName": name, "KinesisDataStreamDestinations": active if name == "orders" else []}})

def insights(self):
    last_page = {{"ContributorInsightsSummaries": [{INSIGHTS}]}}
    return json.dumps(last_page if self.body.get("NextToken") else {{"NextToken": "more"}})

DynamoHandler.describe_kinesis_streaming_destination = kinesis
DynamoHandler.list_contributor_insights = insights
"""
PROFILE = "[{}]\naws_access_key_id = test\naws_secret_access_key = test\n"
WORKLOAD = """
sources: [{folder}/orders.table.json]
tables:
  orders:
    items: {{order: {{size: 1KB, count: 1k}}}}
    measured: {{read: {{file: {folder}/orders.metrics.json.gz, gaps: interpolate}}}}
"""


def create_orders(aws: MockAws, name: str) -> None:
    """A table with an index, a tag, TTL, backups and auto scaling."""
    units = {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}
    index = {
        "IndexName": "by-status",
        "KeySchema": [{"AttributeName": "status", "KeyType": "HASH"}],
        "Projection": {"ProjectionType": "ALL"},
        "ProvisionedThroughput": units,
    }
    aws.create_table(name, ProvisionedThroughput=units, GlobalSecondaryIndexes=[index], Tags=TAGS)
    ttl = {"Enabled": True, "AttributeName": "expires"}
    aws.call("dynamodb", "UpdateTimeToLive", TableName=name, TimeToLiveSpecification=ttl)
    recovery = {"PointInTimeRecoveryEnabled": True}
    aws.call("dynamodb", "UpdateContinuousBackups", TableName=name, PointInTimeRecoverySpecification=recovery)
    for kind, resource in (("table", f"table/{name}"), ("index", f"table/{name}/index/by-status")):
        target = {
            "ServiceNamespace": "dynamodb",
            "ResourceId": resource,
            "ScalableDimension": f"dynamodb:{kind}:ReadCapacityUnits",
        }
        aws.call("application-autoscaling", "RegisterScalableTarget", **target, MinCapacity=5, MaxCapacity=400)
        aws.call(
            "application-autoscaling",
            "PutScalingPolicy",
            **target,
            PolicyName="reads",
            PolicyType="TargetTrackingScaling",
            TargetTrackingScalingPolicyConfiguration={
                "TargetValue": 60,
                "PredefinedMetricSpecification": {"PredefinedMetricType": "DynamoDBReadCapacityUtilization"},
            },
        )
        aws.call(
            "application-autoscaling",
            "PutScheduledAction",
            **target,
            ScheduledActionName="morning",
            Schedule="cron(0 8 * * ? *)",
            ScalableTargetAction={"MinCapacity": 90},
        )


def put_reads(aws: MockAws, sums: list[int]) -> None:
    """One sum a minute, from three hours ago."""
    first = (int(time.time()) // 3600 - 3) * 3600
    metric = {"MetricName": "ConsumedReadCapacityUnits", "Dimensions": [{"Name": "TableName", "Value": "orders"}]}
    points = [metric | {"Timestamp": first + 60 * minute, "Value": value} for minute, value in enumerate(sums)]
    put = ("cloudwatch", "put-metric-data", "--namespace=AWS/DynamoDB", f"--metric-data={json.dumps(points)}")
    aws.run("aws", *put, f"--region={REGION}")


def check_orders(folder: Path, sums: list[int]) -> None:
    settings = settings_of(folder, "orders")
    assert settings["TimeToLiveDescription"]["AttributeName"] == "expires"
    recovery = settings["ContinuousBackupsDescription"]["PointInTimeRecoveryDescription"]
    assert recovery["PointInTimeRecoveryStatus"] == "ENABLED"
    assert settings["KinesisDataStreamDestinations"][0]["StreamArn"] == STREAM
    assert INSIGHTS in outputs_of(folder, "orders")
    assert settings["Tags"] == TAGS
    for key in ("ScalableTargets", "ScalingPolicies", "ScheduledActions"):
        assert sorted(one["ResourceId"] for one in settings[key]) == ["table/orders", "table/orders/index/by-status"]

    collected, metrics = metrics_of(folder, "orders")
    assert (collected["Account"], collected["Region"]) == (ACCOUNT, REGION)
    values = {result["Label"]: result["Values"] for result in metrics["MetricDataResults"]}
    assert len(values) == 6 * 2
    assert values.pop("ConsumedReadCapacityUnits TableName=orders Stat=Sum Period=60") == sums
    assert not any(values.values())


def main() -> None:
    ddbcap = str(Path(sys.argv[1]).resolve())
    folder_of("aws")
    with mock_aws(ADDED_CALLS) as aws:
        create_orders(aws, "orders")
        aws.create_table("orders2", BillingMode="PAY_PER_REQUEST")
        sums = [20 * 60] * 3  # 20 units a second
        put_reads(aws, sums)
        (aws.folder / ".aws").mkdir()
        aws.write(".aws/credentials", PROFILE.format("one") + PROFILE.format("two"))

        places = ("--profile=one,two", f"--region={REGION},{OTHER_REGION}")
        aws.run(sys.executable, str(COLLECTOR), "--all", "--days=1", "--output=live", *places)
        folder = aws.folder / "live" / ACCOUNT / REGION
        assert files_in(aws.folder / "live") == files_of(f"{ACCOUNT}/{REGION}/orders", f"{ACCOUNT}/{REGION}/orders2")
        check_orders(folder, sums)
        plain = settings_of(folder, "orders2")
        assert plain["ContributorInsightsStatus"] == "DISABLED"
        assert plain["Tags"] == plain["ScalableTargets"] == plain["KinesisDataStreamDestinations"] == []

        aws.write("w.yaml", WORKLOAD.format(folder=folder))
        report = json.loads(aws.run(ddbcap, "estimate", "w.yaml", "-f", "json"))
        lines = report["options"]["on_demand"]["lines"]
        quantities = {(line["target"], line["charge"]): line["quantity"] for line in lines}
        assert round(quantities["orders", "ondemand_read"]) == 20 * 3600 * 730, quantities
        assert ("orders/by-status", "contributor_insights_rule") in quantities
        assert ("orders", "contributor_insights_rule") not in quantities
        code = aws.run(ddbcap, "emit", "terraform", "w.yaml", "--option", "configured")
        assert STREAM in code and '"team" = "café"' in code, code
    print("ddbcap prices the collected reads, and keeps the collected settings")


if __name__ == "__main__":
    main()
