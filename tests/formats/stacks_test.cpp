#include <fmt/format.h>

#include "support/checkout.hpp"

namespace ddbcap::test {
namespace {

using FileTexts = std::map<std::string, std::string>;

// Gives the path of a new folder that holds them.
std::string folder_with(const FileTexts& files) {
  static int count = 0;
  const std::string folder = "stacks-" + std::to_string(++count) + "/";
  for (const auto& [name, text] : files) write_file(folder + name, text);
  return scratch_path(folder);
}

Json estimate_in(const FileTexts& files, const std::string& path = "") {
  return json_of({"estimate", folder_with(files) + path});
}

std::string refusal_in(const FileTexts& files, const std::string& path) {
  const Outcome outcome = run_command({"estimate", folder_with(files) + path});
  CHECK(outcome.status == 2);
  return outcome.err;
}

std::string with_orders(const std::string& resources, const std::string& more = "") {
  return "Resources:\n  Orders: " + table_resource("5", more) + "\n  " + resources + "\n";
}

std::string sized_template() {
  return "Parameters: {Units: {Type: Number}}\nOutputs: {Name: {Value: !Ref Data}}\nResources:\n  Data: " +
         table_resource("!Ref Units");
}

std::string manifest_of(const std::vector<std::pair<std::string, std::string>>& stacks) {
  Json manifest{{"version", "55.0.0"}};
  for (const auto& [name, place] : stacks) {
    manifest["artifacts"][name] = {{"type", "aws:cloudformation:stack"},
                                   {"environment", "aws://" + place},
                                   {"properties", {{"templateFile", name + ".template.json"}}}};
  }
  return manifest.dump();
}

constexpr const char* k_cluster =
    "{Type: AWS::DAX::Cluster, Properties: {NodeType: dax.r5.large, ReplicationFactor: 3}}";
constexpr double k_cluster_month = 3 * 730 * 0.255;

}  // namespace

TEST_CASE("nested templates are read by their paths, once for each use, with what their parent passes") {
  const FileTexts files{{"data/table.yaml", sized_template()},
                        {"template.yaml", R"(
Resources:
  Small: {Type: AWS::Serverless::Application, Properties: {Location: data/table.yaml, Parameters: {Units: 10}}}
  Large: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: ./data/table.yaml, Parameters: {Units: 200}}}
  Never: {Type: AWS::CloudFormation::Stack, Condition: No, Properties: {TemplateURL: absent.yaml}}
  Scaling:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties: {ServiceNamespace: dynamodb, ScalableDimension: "dynamodb:table:WriteCapacityUnits", MinCapacity: 110, MaxCapacity: 500,
                 ResourceId: !Sub "table/${Small.Outputs.Name}"}
Conditions: {No: !Equals [a, b]}
)"},
                        {"both.yaml", "sources: [data/table.yaml, template.yaml]"},
                        {"glob.yaml", "sources: '**/t*.yaml'"}};
  for (const char* path : {"template.yaml", "", "both.yaml", "glob.yaml"}) {
    INFO(path);
    const Json report = estimate_in(files, path);
    CHECK(total(report) == Approx(210 * k_unit_pair + 100 * 730 * 0.00065));
    CHECK(report["workload"]["tables"].size() == 2);
    CHECK(not_read(report).empty());
  }
}

TEST_CASE("an uploaded template is read only where sources lists a file of its name") {
  const FileTexts files{
      {"table.yaml", sized_template()},
      {"w.yaml", "sources: [root.yaml, table.yaml]"},
      {"root.yaml", with_orders("Inner: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "
                                "'https://example.com/v2/table.yaml', Parameters: {Units: 20}}}")}};
  CHECK(not_read(estimate_in(files, "root.yaml")) == "Inner");
  CHECK(not_read(estimate_in(files, "w.yaml")).empty());
  CHECK(total(estimate_in(files, "w.yaml")) == Approx(25 * k_unit_pair));
  CHECK_HAS(
      refusal_in({{"a.yaml",
                   with_orders("Me: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: a.yaml}}")}},
                 "a.yaml"),
      "nested in itself");
}

TEST_CASE("what may cost money in DynamoDB, and is not read, is a finding") {
  for (const char* resource :
       {"{Type: AWS::DynamoDB::Future}", "{Type: Custom::AmplifyDynamoDBTable}",
        "{Type: Acme::Data::Store::MODULE}", "{Type: AWS::CloudFormation::StackSet}",
        "{Type: AWS::Serverless::Application, Properties: {Location: {ApplicationId: x}}}",
        "{Fn::Transform: {Name: AWS::Include}}",
        R"({Type: Custom::AWS, Properties: {Create: '{"service": "DynamoDB", "action": "updateTable"}'}})",
        R"({Type: AWS::Backup::BackupSelection,
            Properties: {BackupSelection: {Resources: [!ImportValue other]}}})"}) {
    INFO(resource);
    CHECK(not_read(estimate_in({{"t.yaml", with_orders(std::string("Thing: ") + resource)}})) == "Thing");
  }
  for (const char* resource :
       {"{Type: AWS::SQS::Queue}", "{Type: AWS::DAX::SubnetGroup}",
        R"({Type: Custom::AWS, Properties: {Create: '{"service": "DynamoDB", "action": "putItem"}'}})"})
    CHECK(not_read(estimate_in({{"t.yaml", with_orders(std::string("Thing: ") + resource)}})).empty());
  CHECK(not_read(estimate_in({{"t.yaml", with_orders("", R"("TurboMode": true, )")}})) == "Orders");
  CHECK(not_read(estimate_in(
            {{"t.yaml", with_orders("") + "Transform: [AWS::Serverless-2016-10-31, Mine]"}})) == "Mine");
  CHECK(not_read(estimate_in({{"t.yaml", with_orders("")},
                              {"plan.json", ""},
                              {"main.tf", R"(resource "aws_dynamodb_table" "t" {})"}})) ==
        "plan.json main.tf");
}

TEST_CASE("a fault in a resource that is not read stops nothing") {
  for (const char* resource :
       {"Queue: {Type: AWS::SQS::Queue, Properties: {Delay: 1, Delay: 2}}",
        "Queue: {Type: AWS::SQS::Queue, Condition: Undefined}",
        "Queue: {Type: AWS::SQS::Queue}\n  Queue: {Type: AWS::SQS::Queue}",
        "Queue: {Type: AWS::SQS::Queue, Properties: {Name: {{ name }}}}", "Fn::ForEach::Queues: [Name]",
        "Queue: 5", "Queue: {Type: AWS::SQS::Queue}\nOutputs: {Bad: {Value: !Join [a]}}"}) {
    INFO(resource);
    CHECK(total(estimate_in({{"t.yaml", with_orders(resource)}})) == Approx(5 * k_unit_pair));
  }
  CHECK_HAS(refusal_in({{"t.yaml", with_orders("", R"("TableName": a-1, "TableName": a-2, )")}}, "t.yaml"),
            "repeated key");
  CHECK_HAS(refusal_in({{"t.yaml", with_orders("Orders: " + table_resource("9"))}}, "t.yaml"),
            "repeated key");
  CHECK_HAS(refusal_in({{"t.yaml",
                         "Parameters:\n  Units: {Default: 1}\n  Units: {Default: 9}\nResources:\n  Data: " +
                             table_resource("!Ref Units")}},
                       "t.yaml"),
            "t.yaml:3");
}

TEST_CASE("stacks of one app keep their tables apart, by account and by stack") {
  const std::string named =
      R"({"Resources": {"T": )" + table_resource("100", R"("TableName": "orders", )") + "}}";
  FileTexts files{
      {"cdk.out/manifest.json",
       manifest_of({{"Dev", "111111111111/us-east-1"}, {"Prod", "222222222222/us-east-1"}})},
      {"cdk.out/Dev.template.json", named},
      {"cdk.out/Prod.template.json", named},
      {"cdk.out/Removed.template.json", one_table_template(900)},
      {"vague.yaml", "sources: cdk.out\ntables: {orders: {pitr: true}}"},
      {"exact.yaml", "sources: cdk.out\ntables: {orders: {source_name: Prod.orders, pitr: true}}"}};
  const Json report = estimate_in(files, "cdk.out");
  CHECK(total(report) == Approx(200 * k_unit_pair));
  CHECK(report["workload"]["tables"]["Prod.orders"]["source_name"] == "orders");
  CHECK_HAS(refusal_in(files, "vague.yaml"), "source_name: Prod.orders");
  CHECK(estimate_in(files, "exact.yaml")["workload"]["tables"].size() == 2);
  files.erase("cdk.out/Prod.template.json");
  CHECK(not_read(estimate_in(files, "cdk.out")) == "Prod");
}

TEST_CASE("a DAX cluster is billed once, with the table that the workload caches") {
  const std::string stack = with_orders("Carts: " + table_resource("5") + "\n  Cache: " + k_cluster);
  const auto with = [&](const std::string& workload) {
    return FileTexts{{"t.yaml", stack}, {"w.yaml", "sources: t.yaml\n" + workload}};
  };
  const std::string cached =
      "tables: {Carts: {items: {cart: {size: 1KB, count: 0}}}}\npatterns: {get: {op: GetItem, item: cart, "
      "rate: 1/s, cache_hits: 50%}}";
  for (const std::string& workload :
       {cached, std::string("tables: {Carts: {dax: {node: r5.large, nodes: 3}}}")}) {
    const Json report = estimate_in(with(workload), "w.yaml");
    CHECK(total(report) == Approx(10 * k_unit_pair + k_cluster_month));
    CHECK(report["workload"]["tables"]["Carts"].contains("dax"));
  }
  CHECK_HAS(refusal_in(with("tables: {Carts: {dax: {node: r5.large, nodes: 1}}}"), "w.yaml"),
            "'1' here, but '3'");
  const std::string two = std::string("One: ") + k_cluster + "\n  Two: " + k_cluster;
  CHECK(total(estimate_in({{"t.yaml", with_orders(two)}})) == Approx(5 * k_unit_pair + 2 * k_cluster_month));
  CHECK(not_read(estimate_in(
            {{"t.yaml", with_orders(two + "\n  Big: {Type: AWS::DAX::Cluster, Properties: {NodeType: "
                                          "dax.r5.xlarge, ReplicationFactor: 1}}")}})) == "Big");
}

TEST_CASE("a backup plan reaches the tables of other files in its region") {
  const FileTexts files{{"tables.yaml", with_orders("Carts: " + table_resource("5"),
                                                    R"("Tags": [{"Key": "backup", "Value": "daily"}], )")},
                        {"backup.yaml", R"(
Resources:
  Plan: {Type: AWS::Backup::BackupPlan, Properties: {BackupPlan: {BackupPlanRule: [{Lifecycle: {DeleteAfterDays: 7}}]}}}
  Tagged:
    Type: AWS::Backup::BackupSelection
    Properties: {BackupPlanId: !Ref Plan, BackupSelection: {ListOfTags: [{ConditionKey: backup, ConditionValue: daily}]}}
)"},
                        {"apart.yaml", "sources: [tables.yaml, {file: backup.yaml, region: eu-west-1}]"}};
  const Json tables = estimate_in(files)["workload"]["tables"];
  CHECK(tables["Orders"]["backups"][0]["keep"] == "7d");
  CHECK_FALSE(tables["Carts"].contains("backups"));
  CHECK_FALSE(estimate_in(files, "apart.yaml")["workload"]["tables"]["Orders"].contains("backups"));
}

TEST_CASE("a folder or a glob must hold a source, and a parameter must reach one") {
  CHECK_HAS(refusal_in({{"docs/notes.txt", "x"}}, "docs"), "holds no file that defines tables");
  CHECK_HAS(refusal_in({{"w.yaml", "sources: 'stacks/*.json'"}}, "w.yaml"), "matches no file");
  const auto with = [](const std::string& name) {
    return FileTexts{{"in/a.yaml", sized_template()},
                     {"in/b.json", one_table_template(5)},
                     {"in/node_modules/c.json", one_table_template(900)},
                     {"w.yaml", "sources: {file: in, parameters: {Units: 20, " + name + ": 1}}"}};
  };
  CHECK(total(estimate_in(with("'AWS::AccountId'"), "w.yaml")) == Approx(25 * k_unit_pair));
  CHECK_HAS(refusal_in(with("Unitz"), "w.yaml"), "did you mean 'Units'");
}

TEST_CASE("a Serverless service is read with its variables") {
  FileTexts files{{"serverless.yml", R"(
service: diary
provider:
  name: aws
  stage: ${opt:stage, 'dev'}
  region: ${opt:region, self:custom.regions.${sls:stage}, 'us-east-1'}
params: {default: {suffix: plain}, prod: {suffix: live}}
custom:
  regions: {prod: sa-east-1}
  sizes: ${file(./config/sizes.json)}
  units: ${env:UNITS, self:custom.sizes.${self:provider.stage}, 1}
  secret: ${ssm:/not/needed}
  loop: ${self:custom.loop}
functions: {a: {handler: x, handler: y}}
resources:
  - ${file(config/table.yml)}
  - Resources: {Topic: {Type: AWS::SNS::Topic, Properties: {TopicName: "${self:custom.loop}"}}}
)"},
                  {"config/sizes.json", R"({"dev": 5, "prod": 1000})"},
                  {"config/table.yml",
                   "Resources:\n  Entries: " +
                       table_resource(R"("${self:custom.units}")",
                                      R"("TableName": "${self:service}-${sls:stage}-${param:suffix}", )")}};
  for (const char* path : {"serverless.yml", "config/table.yml", ""}) {
    const Json report = estimate_in(files, path);
    CHECK(total(report) == Approx(5 * k_unit_pair));
    CHECK(report["tables"][0]["name"] == "diary-dev-plain");
    CHECK(not_read(report).empty());
  }
  CHECK_HAS(run_shell("UNITS=900 ddbcap estimate serverless.yml", folder_with(files)).out, "$2.85 a month");
  files["w.yaml"] = "sources: {file: serverless.yml, parameters: {stage: prod}}";
  const Json live = estimate_in(files, "w.yaml");
  CHECK(live["workload"]["tables"]["diary-prod-live"]["region"] == "sa-east-1");
  CHECK(live["workload"]["tables"]["diary-prod-live"]["capacity"]["read"] == 1000);
  files["w.yaml"] = "sources: {file: serverless.yml, parameters: {'env:UNITS': 70}}";
  CHECK(total(estimate_in(files, "w.yaml")) == Approx(70 * k_unit_pair));
}

TEST_CASE("what a Serverless service leaves open is unknown") {
  const auto service = [](const std::string& rest) {
    return FileTexts{{"serverless.yml", "service: s\nprovider: {name: aws}\n" + rest}};
  };
  const auto sized = [&](const std::string& units) {
    return service("resources:\n  Resources:\n    Data: " + table_resource('"' + units + '"'));
  };
  CHECK_HAS(refusal_in(sized("${env:UNITS}"), "serverless.yml"), "parameters: {env:UNITS: VALUE}");
  CHECK_HAS(refusal_in(sized("${ssm:/units, 5}"), "serverless.yml"), "ssm:/units");
  CHECK_HAS(refusal_in(sized("${file(./units.js):value}"), "serverless.yml"), "neither YAML nor JSON");
  const std::string table =
      "resources:\n  - Resources: {Data: " + table_resource("5", R"("TableName": "${env:NAME}", )") + "}\n";
  CHECK(estimate_in(service(table))["tables"][0]["name"] == "Data");
  CHECK(not_read(estimate_in(service(table + "  - ${file(absent.yml)}"))) == "resources");
  CHECK(not_read(estimate_in(
            service(table + "plugins: [serverless-dynamodb-local, serverless-dynamodb-autoscaling]"))) ==
        "serverless-dynamodb-autoscaling");
  std::string doubling = "custom:\n  v0: x\n";
  for (int level = 1; level <= 60; ++level) {
    doubling += fmt::format("  v{0}: ${{self:custom.v{1}}}${{self:custom.v{1}}}\n", level, level - 1);
  }
  CHECK_HAS(refusal_in(service(doubling + "resources: ${self:custom.v60}"), "serverless.yml"),
            "past the limit");
}

}  // namespace ddbcap::test
