"""Runs the recipes for Terraform, CDK, SAM and Serverless in scratch repositories, with the real OpenTofu
provider against moto and with the real CDK. Usage: recipes_tools_test.py DDBCAP
"""

import json
import subprocess
import sys
from pathlib import Path

from emit_mock_aws import REGION, Json, MockAws, folder_of, mock_aws, skip

ROOT = Path(__file__).resolve().parents[2]
UNIT_PAIR = 730 * (0.00013 + 0.00065)
SECRET = "correct-horse-battery"

TERRAFORM = """
provider "aws" {
  region                      = "REGION"
  max_retries                 = 1
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}
variable "password" { default = "SECRET" }
resource "aws_dynamodb_table" "t" {
  for_each       = { orders = UNITS, carts = 10 }
  name           = each.key
  hash_key       = "id"
  read_capacity  = each.value
  write_capacity = each.value
  attribute {
    name = "id"
    type = "S"
  }
}
resource "aws_dynamodb_table" "audit" {
  name         = "audit"
  hash_key     = "id"
  billing_mode = "PAY_PER_REQUEST"
  attribute {
    name = "id"
    type = "S"
  }
}
""".replace("REGION", REGION).replace("SECRET", SECRET)

SERVICES = """
resource "aws_dax_cluster" "cache" {
  cluster_name       = "cache"
  iam_role_arn       = "arn:aws:iam::123456789012:role/dax"
  node_type          = "dax.r5.large"
  replication_factor = 3
}
resource "aws_backup_plan" "daily" {
  name = "daily"
  rule {
    rule_name         = "daily"
    target_vault_name = "vault"
    schedule          = "cron(0 5 * * ? *)"
    lifecycle { delete_after = 35 }
  }
}
resource "aws_backup_selection" "tables" {
  name         = "tables"
  iam_role_arn = "arn:aws:iam::123456789012:role/backup"
  plan_id      = aws_backup_plan.daily.id
  resources    = [for table in aws_dynamodb_table.t : table.arn]
}
"""

APP = """
const cdk = require('aws-cdk-lib');
const db = cdk.aws_dynamodb;
const app = new cdk.App();
const env = {account: '123456789012', region: 'us-east-1'};
const table = (scope, id, units) => new db.Table(scope, id,
  {partitionKey: {name: 'id', type: db.AttributeType.STRING}, readCapacity: units, writeCapacity: units});
const shop = new cdk.Stack(app, 'Shop', {env});
const orders = table(new cdk.NestedStack(shop, 'Data'), 'Orders', 100);
"""
MORE_APP = """
table(new cdk.Stack(new cdk.Stage(app, 'Prod', {env}), 'Search'), 'Terms', 200);
cdk.aws_backup.BackupPlan.daily35DayRetention(new cdk.Stack(app, 'Backup', {env}), 'Plan')
  .addSelection('Tables', {resources: [cdk.aws_backup.BackupResource.fromDynamoDbTable(orders)]});
"""

TABLE = """Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      ProvisionedThroughput:
        ReadCapacityUnits: UNITS
        WriteCapacityUnits: UNITS
"""


class Repository:
    def __init__(self, aws: MockAws, name: str, ddbcap: Path) -> None:
        self.folder = aws.folder / name
        self.folder.mkdir()
        self.environment = aws.environment | {
            "PATH": f"{ddbcap.parent}:{aws.environment['PATH']}",
            "AWS_REGION": REGION,
            "CDK_DISABLE_CLI_TELEMETRY": "true",
            "CDK_DISABLE_VERSION_CHECK": "true",
            "npm_config_offline": "true",
            "npm_config_audit": "false",
            "npm_config_update_notifier": "false",
            "RUNNER_TEMP": str(aws.folder),
        }
        self.write(".gitignore", "plan.json\n*.tfstate*\n.terraform*\ncdk.out\nnode_modules\n")
        self.run("git init -q -b main && git config user.name test && git config user.email test@example.com")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def run(self, command: str, status: int = 0, **variables: str) -> str:
        result = subprocess.run(["bash", "-ec", command], cwd=self.folder, env=self.environment | variables,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        assert result.returncode == status, f"{command} gave {result.returncode}:\n{result.stdout}"
        assert SECRET not in result.stdout or not command.startswith(("ddbcap", str(ROOT)))
        return " ".join(result.stdout.split())

    def report(self, arguments: str, status: int = 0) -> Json:
        return dict(json.loads(self.run(f"ddbcap {arguments} --format json", status)))

    def commit(self) -> None:
        self.run("git add -A && git commit -qm change")

    def recipe(self, name: str, status: int) -> str:
        return self.run(f"{ROOT}/examples/ci/{name} main", status)

    def action(self, workflow: str, status: int) -> str:
        """Runs a workflow's own commands and then the action's script, as on a push."""
        lines = [line.strip() for line in (ROOT / "examples/ci" / workflow).read_text().splitlines()]
        # The provider is installed already, and `init` would ask a registry for it.
        for line in lines:
            if line.startswith("tofu ") and not line.startswith("tofu init"):
                self.run(line)
        given = dict(line.split(": ", 1) for line in lines[lines.index("- uses: YOUR-ORG/ddbcap@YOUR-TAG") + 2:])
        summary = self.folder.parent / "summary"
        summary.write_text("")
        self.run(f"{ROOT}/scripts/github-check", status, PROGRAM="ddbcap", BASE_REF="", COMMENT="false",
                 GITHUB_OUTPUT="/dev/null", GITHUB_STEP_SUMMARY=str(summary),
                 **{key.upper().replace("-", "_"): value for key, value in given.items()})
        return summary.read_text()


def rise(units: int) -> str:
    return f"{units * UNIT_PAIR:,.2f}"


def not_read(report: Json) -> list[str]:
    return [finding["target"] for finding in report["findings"] if finding["id"] == "not-read"]


def terraform(aws: MockAws, repo: Repository) -> None:
    def plan(options: str = "") -> None:
        repo.run(f"tofu plan -input=false -out=../plan.out {options} && tofu show -json ../plan.out >plan.json")

    repo.write("main.tf", TERRAFORM.replace("UNITS", "100") + SERVICES)
    plan()
    first = repo.report("estimate plan.json")
    tables = first["workload"]["tables"]
    assert not not_read(first), first["findings"]
    assert abs(first["options"]["configured"]["total"] - (110 * UNIT_PAIR + 3 * 730 * 0.255)) < 0.005
    assert sorted(name for name in tables if "backups" in tables[name]) == ["carts", "orders"], tables
    assert tables["orders"]["backups"] == [{"every": "1440m", "keep": "35d"}], tables

    repo.write("main.tf", TERRAFORM.replace("UNITS", "100"))
    plan("-target=aws_dynamodb_table.t")
    assert not_read(repo.report("estimate plan.json")) == ["aws_dynamodb_table.audit"]

    repo.run("tofu apply -auto-approve -input=false")
    repo.commit()
    # As auto scaling that is set up elsewhere would.
    aws.call("dynamodb", "UpdateTable", TableName="orders",
             ProvisionedThroughput={"ReadCapacityUnits": 700, "WriteCapacityUnits": 700})
    assert "Passed. No change in cost" in repo.recipe("terraform.sh", 0)
    plan("-target=aws_dynamodb_table.audit")
    completed = repo.report("estimate plan.json")
    assert len(completed["tables"]) == 3 and not not_read(completed), completed["findings"]

    repo.write("main.tf", TERRAFORM.replace("UNITS", "300"))
    repo.commit()
    assert rise(200) in repo.recipe("terraform.sh", 1)
    assert rise(200) in repo.action("github-terraform.yml", 1)
    assert SECRET in (repo.folder / "plan.json").read_text()
    assert "plan" not in repo.run("git ls-files && git status --short")


def cdk(repo: Repository, modules: Path) -> None:
    packages = {name: f"file:{modules / name}" for name in ("aws-cdk", "aws-cdk-lib", "constructs")}
    repo.write("package.json", json.dumps({"name": "shop", "dependencies": packages}))
    repo.write("cdk.json", json.dumps({"app": "node app.js", "notices": False}))
    repo.write("app.js", APP)
    # The lock file names the packages relative to the checkout, so the base is checked out as deep.
    repo.environment["TMPDIR"] = str(repo.folder.parent)
    repo.run("npm install --ignore-scripts")
    repo.commit()
    repo.run("git switch -qc change")
    repo.write("app.js", APP + MORE_APP)
    repo.commit()
    assert rise(200) in repo.recipe("cdk.sh", 1)
    whole = repo.report("estimate cdk.out")
    assert not not_read(whole), whole["findings"]
    assert ["backups" in table for table in whole["workload"]["tables"].values()].count(True) == 1
    repo.write("app.js", APP.replace("100", "105") + MORE_APP)
    repo.commit()
    assert rise(5) in repo.action("github-cdk.yml", 0)
    assert repo.run("git worktree list").count("[") == 1 and not repo.run("git status --short")


def from_git(repo: Repository, recipe: str, files: dict[str, str]) -> None:
    for name, text in files.items():
        repo.write(name, text.replace("SIZE", "100"))
    repo.commit()
    repo.recipe(recipe, 0)
    for name, text in files.items():
        repo.write(name, text.replace("SIZE", "300"))
    assert rise(200) in repo.recipe(recipe, 1)


def main() -> None:
    ddbcap = Path(sys.argv[1]).resolve()
    tools = folder_of("tofu").parent
    folder_of("npm")
    providers = sorted(tools.glob("plugins/*/hashicorp/aws/*/*"))
    modules = tools / "cdk/node_modules"
    if not providers or not (modules / "aws-cdk-lib").exists():
        skip("the AWS provider and CDK must be in the folders plugins and cdk, beside that of tofu")
    with mock_aws() as aws:
        aws.write(".tofurc", f'provider_installation {{\n dev_overrides {{ "hashicorp/aws" = "{providers[-1]}" }}\n}}\n')
        from_git(Repository(aws, "sam", ddbcap), "sam.sh", {
            "template.yaml": "Transform: AWS::Serverless-2016-10-31\nResources:\n  Data: {Type: "
                             "AWS::Serverless::Application, Properties: {Location: data/template.yaml}}\n",
            "data/template.yaml": TABLE.replace("UNITS", "SIZE")})
        from_git(Repository(aws, "serverless", ddbcap), "serverless.sh", {
            "serverless.yml": "service: shop\nprovider: {name: aws}\ncustom: {units: {dev: 1, prod: SIZE}}\n"
                              "resources: ${file(table.yml)}\n",
            "table.yml": TABLE.replace("UNITS", "${self:custom.units.${sls:stage}}")})
        terraform(aws, Repository(aws, "terraform", ddbcap))
        cdk(Repository(aws, "cdk", ddbcap), modules)
    print("each recipe passes no change, and fails a rise")


if __name__ == "__main__":
    main()
