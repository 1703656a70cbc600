"""Applies emitted Terraform to moto with the real provider. Usage: emit_apply_test.py DDBCAP

moto takes no alarms from the provider, makes no replicas and forgets a table's class, so those are left out.
"""

import json
import re
import sys
from pathlib import Path

from emit_mock_aws import REGION, MockAws, folder_of, mock_aws, skip

TAGS = [{"Key": "cost center", "Value": "42"}, {"Key": "team", "Value": "pay"}]
WORKLOAD = """
sources: [payments.json]
tables:
  payments: {items: {payment: {size: 1KB, count: 1k}}}
  orders:
    key: {partition: id}
    key_types: {id: S, status: S}
    ttl_attribute: expires
    pitr: true
    items: {order: {size: 1KB, count: 1k}}
    indexes: {by-status: {key: {partition: status}, capacity: {read: 5, write: 20}}}
    capacity:
      read: 10
      write: {min: 5, max: 400, target: 60%, schedule: [{cron: "0 8 * * ? *", min: 90}, {at: day 3 10:00, min: 50}]}
  warmed:
    key: {partition: id}
    key_types: {id: S}
    warm_throughput: {read: 12000, write: 9000}
    items: {note: {size: 1KB, count: 1k}}
patterns:
  put: {op: PutItem, item: order, rate: 2/s}
"""
ROOT = f"""
provider "aws" {{
  region                      = "{REGION}"
  max_retries                 = 1
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}}

import {{
  to = aws_dynamodb_table.payments
  id = "payments"
}}
"""


def create_existing(aws: MockAws) -> str:
    """Makes a tagged and encrypted table, saves what the CLI would say of it, and gives its key."""
    key = str(aws.call("kms", "CreateKey")["KeyMetadata"]["Arn"])
    aws.create_table(
        "payments",
        BillingMode="PAY_PER_REQUEST",
        Tags=TAGS,
        SSESpecification={"Enabled": True, "SSEType": "KMS", "KMSMasterKeyId": key},
        StreamSpecification={"StreamEnabled": True, "StreamViewType": "KEYS_ONLY"},
        WarmThroughput={"ReadUnitsPerSecond": 12000, "WriteUnitsPerSecond": 4000},
    )
    recovery = {"PointInTimeRecoveryEnabled": True}
    aws.call("dynamodb", "UpdateContinuousBackups", TableName="payments", PointInTimeRecoverySpecification=recovery)
    table = aws.table("payments")
    tags = aws.call("dynamodb", "ListTagsOfResource", ResourceArn=table["TableArn"])
    aws.write("payments.json", json.dumps({"Table": table}) + json.dumps(tags))
    return key


def main() -> None:
    ddbcap = str(Path(sys.argv[1]).resolve())
    tofu = folder_of("tofu") / "tofu"
    providers = sorted(tofu.parent.parent.glob("plugins/*/hashicorp/aws/*/*"))
    if not providers:
        skip("the AWS provider must be in the folder plugins, beside that of tofu")
    with mock_aws() as aws:
        key = create_existing(aws)
        aws.write("w.yaml", WORKLOAD)
        code = aws.run(ddbcap, "emit", "terraform", "w.yaml", "--option", "configured")
        aws.write("main.tf", re.sub(r'resource "aws_cloudwatch_metric_alarm".*?\n}\n', "", code, flags=re.S) + ROOT)
        aws.write("terraform.tfvars", 'date_of_day_3 = "2099-05-06"\n')
        aws.write(".tofurc", f'provider_installation {{\n dev_overrides {{ "hashicorp/aws" = "{providers[-1]}" }}\n}}\n')

        applied = aws.run(str(tofu), "apply", "-auto-approve", "-no-color", "-input=false")
        assert re.search(r"1 imported, \d+ added, 0 changed, 0 destroyed", applied), applied
        aws.run(str(tofu), "plan", "-detailed-exitcode", "-no-color", "-input=false")  # 2 unless it is empty

        payments = aws.table("payments")
        assert aws.call("dynamodb", "ListTagsOfResource", ResourceArn=payments["TableArn"])["Tags"] == TAGS
        assert payments["SSEDescription"]["KMSMasterKeyArn"] == key
        assert payments["StreamSpecification"]["StreamViewType"] == "KEYS_ONLY"
        backups = aws.call("dynamodb", "DescribeContinuousBackups", TableName="payments")
        recovery = backups["ContinuousBackupsDescription"]["PointInTimeRecoveryDescription"]
        assert recovery["PointInTimeRecoveryStatus"] == "ENABLED"
        assert aws.table("warmed")["WarmThroughput"]["WriteUnitsPerSecond"] == 9000
        assert [(one["MinCapacity"], one["MaxCapacity"]) for one in aws.scaling("ScalableTargets")] == [(5, 400)]
        schedules = {one["Schedule"] for one in aws.scaling("ScheduledActions")}
        assert schedules == {"cron(0 8 * * ? *)", "at(2099-05-06T10:00:00)"}, schedules

        # The real state leads `emit changes` to the resource that holds a setting.
        aws.write("state.json", aws.run(str(tofu), "show", "-json"))
        aws.write("next.yaml", "sources: [state.json]\nset: {tables.orders.capacity.write.max: 800}\n")
        report = json.loads(aws.run(ddbcap, "emit", "changes", "next.yaml", "--option", "configured", "-f", "json"))
        changes = [change for table in report["tables"] for change in table["changes"]]
        found = [(one["address"], one["attribute"], one["from"], one["to"]) for one in changes]
        assert found == [("aws_appautoscaling_target.orders_write", "max_capacity", 400, 800)], found
    print("the second plan is empty, and the imported table lost nothing")


if __name__ == "__main__":
    main()
