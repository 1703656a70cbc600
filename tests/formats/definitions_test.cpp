#include <map>

#include "support/joined.hpp"
#include "support/paths.hpp"

namespace ddbcap::test {
namespace {

std::optional<Workload> shared_definition(const std::string& name) {
  const auto path = shared_path("data/definitions/" + name);
  if (!path) return std::nullopt;
  return joined("sources: " + to_flow_yaml(Node::string(*path)));
}

}  // namespace

TEST_CASE("Definitions written by others give the tables, indexes and capacity that they state") {
  const std::string module = " my-table=5-10@45/5-10@45 TitleIndex=10-30@70/10-30@70";
  const std::string wide = "=5-40000@70/5-40000@70";
  const std::string global = " myTableName" + wide + " myGSI" + wide + " myGSI2" + wide;
  const std::string others = " gsi2=10/1-30@70 lsi=local";
  const std::map<std::string, std::string> expected{
      {"tfplan-module-autoscaling.json", "eu-west-1" + module},
      {"tfplan-module-replica-autoscaling.json", "eu-west-1" + module + "; us-east-1" + module},
      {"tfplan-module-ondemand-max.json", "eu-west-1 my-table=od<=1/od<=1 TitleIndex=od<=1/od<=1"},
      {"tfplan-module-replica-ondemand.json",
       "eu-west-1 my-table=od/od TitleIndex=od/od; us-east-1 my-table=od/od TitleIndex=od/od"},
      {"tfplan-infracost-root.json", "us-east-1 GameScores=30/6-99"},
      {"cfn-widdix-conditions.yaml", "us-east-1 Table=1-1@80/1-1@80"},
      {"cfn-secondary-indexes.yaml", "us-east-1 TableOfBooks=5/10 TitleIndex=5/10 LanguageIndex=local"},
      {"cfn-foreach.yaml",
       "us-east-1 Points=5/5; us-east-1 Score=5/5; us-east-1 Name=5/5; us-east-1 Leaderboard=5/5"},
      {"cfn-globaltable-provisioned.yaml", "us-east-1" + global + "; eu-west-1" + global},
      {"sam-simpletable-ref.yaml", "us-east-1 MinimalTableRefParamLongForm=15/15"},
      {"sam-simpletable-names.yaml",
       "us-east-1 MySimpleTable=od/od; us-east-1 TableName=od/od; us-east-1 "
       "MinimalTableWithSubTableName=od/od"},
      {"cdk-autoscaling-scheduled.json", "us-east-1 TableCD117FA1=1-50@50/5"},
      {"cdk-globaltable.json", "us-east-1 my-global-table=10/1-20@60 gsi1=10/1-20@60" + others +
                                   "; us-east-2 my-global-table=5-25@70/1-20@60 gsi1=10/1-20@60" + others +
                                   "; us-west-2 my-global-table=10/1-20@60 gsi1=15/1-20@60" + others},
      {"cdk-warm-throughput.json", "us-east-1 TableTest143E55AA2=5/5 my-index=5/5"},
      {"describe-table-music.json", "us-east-1 MusicCollection=5/5"},
      {"describe-table-warm-gsi.json", "us-east-1 GameScores=od/od GameTitleIndex=od/od"},
      {"describe-table-lsi.json", "us-west-2 Thread=5/5 LastPostIndex=local"},
      {"create-table-output-gsis.json", "us-west-2 GameScores=10/5 GameTitleIndex=10/5 GameDateIndex=5/5"},
      {"update-table-output.json",
       "us-west-2 MusicCollection=15/10 AlbumTitle-index=10/10 AlbumTitleIndex=local"},
      {"describe-replica-auto-scaling.json",
       "us-east-1 MusicCollection" + wide + "; us-east-2 MusicCollection" + wide},
      {"workbench-online-shop.json", "us-east-1 OnlineShop=od/od GSI1=od/od GSI2=od/od"},
      {"workbench-online-shop-facets.json", "us-east-1 OnlineShop=od/od GSI1=od/od GSI2=od/od"},
      {"workbench-device-log.json", "us-east-1 DeviceStateLog=od/od GSI1=od/od GSI2=od/od"},
  };
  for (const auto& entry : expected) {
    INFO(entry.first);
    const auto workload = shared_definition(entry.first);
    if (!workload) return;
    CHECK(outline(*workload) == entry.second);
  }
}

TEST_CASE("Definitions written by others give their other settings") {
  const auto widdix = shared_definition("cfn-widdix-conditions.yaml");
  if (!widdix) return;
  const Replica& home = widdix->tables[0].home();
  CHECK(home.pitr);
  CHECK(home.backups.at(0).every == k_day);
  CHECK(home.backups.at(0).keep == k_day * 30);

  const Table scheduled = shared_definition("cdk-autoscaling-scheduled.json")->tables[0];
  const auto& schedule = scheduled.home().capacity[0].policy.read->schedule;
  CHECK(schedule.at(0).cron == "0 8 * * ? *");
  CHECK((schedule.at(0).min == 20 && !schedule.at(0).max && schedule.at(1).max == 20));

  const Table global = shared_definition("cdk-globaltable.json")->tables[0];
  CHECK(global.home().table_class == TableClass::standard_ia);
  CHECK(global.replicas[2].table_class == TableClass::standard);
  CHECK(global.ttl_attribute == "attr");
  CHECK(global.key_types.at("sk") == "N");

  CHECK(shared_definition("cdk-warm-throughput.json")->tables[0].indexes[0].warm ==
        ReadWrite<double>{15000, 5000});
  CHECK(shared_definition("update-table-output.json")->tables[0].stored->size == Bytes{182});
  CHECK(shared_definition("describe-table-music.json")->tables[0].stored->count == 0);
  CHECK(shared_definition("workbench-online-shop-facets.json")->tables[0].items.size() == 9);
}

}  // namespace ddbcap::test
