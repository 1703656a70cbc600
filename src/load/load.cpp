#include "load/load.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include "formats/definitions/origin.hpp"
#include "input/folders.hpp"
#include "load/journey_calls.hpp"
#include "load/sources.hpp"
#include "load/unbuilt_parts.hpp"
#include "model/version.hpp"

namespace ddbcap {
namespace {

// As `init` does.
void take_region_of_tables(Node& document) {
  std::set<std::string> regions;
  for (const Node& table : document["tables"].children) regions.insert(table["region"].text);
  if (regions.size() == 1 && !regions.begin()->empty() && document.find("region") == nullptr)
    document.set("region", Node::string(*regions.begin(), document.at));
}

std::string default_name(const std::string& path) {
  if (path == "-") return "workload";
  const std::filesystem::path whole = path_in(std::filesystem::absolute(path).string(), ".");
  return whole.filename() == "cdk.out" ? "cdk.out" : whole.stem().string();
}

SavedReport unwrap_report(Node& root) {
  if (WholeNumber{1}(root["schema_version"]) > k_report_schema_version) {
    throw InputError(root["schema_version"].at, "this report was saved by a newer ddbcap",
                     "upgrade ddbcap, or save it again");
  }
  const Node& total = root["options"]["configured"]["total"];
  // The report of a recording has no month.
  const double saved_total = root["has_month"].text == "false" ? 0 : to_number(total.text).value_or(-1);
  if (!root["workload"].is_map() || !root["prices"].is_map() || saved_total < 0) {
    throw InputError(root.at, "this report does not hold a workload, its prices and its total",
                     "save a baseline with `ddbcap estimate W --format json`");
  }
  SavedReport saved{root["prices"], {saved_total}};
  root = Node(std::move(*root.find("workload")));
  root.key_at = {};
  return saved;
}

void read_into(Loaded& loaded, Diagnostics& diagnostics, const std::optional<FixedTimeline>& timeline) {
  loaded.workload.assumptions.insert(loaded.source_assumptions.begin(), loaded.source_assumptions.end());
  loaded.workload.unread = loaded.unread;
  loaded.timeline =
      read_workload(loaded.document, {diagnostics, *loaded.attachments, loaded.workload}, timeline);
  diagnostics.throw_if_any();
}

bool names_missing_part(const Setting& setting, const Node& document) {
  const std::vector<std::string>& keys = setting.edit.keys;
  if (keys.size() < 3 || (keys[0] != "tables" && keys[0] != "patterns" && keys[0] != "journeys"))
    return false;
  // A name with dots may be several keys.
  return std::ranges::none_of(document[keys[0]].children, [&](const Node& part) {
    return part.key == keys[1] || part.key.starts_with(keys[1] + ".");
  });
}

// The document, with `extends`, `sources` and the command line resolved.
Loaded assemble(const std::string& path, const Files& files, const Overrides& overrides, bool is_base,
                Diagnostics& diagnostics) {
  WorkloadFile file = open_workload(path, files);
  if (!file.document.is_map()) {
    throw InputError(file.document.at,
                     file.document.is_null() ? "the file is empty" : "this is not a workload",
                     "a workload has `tables` and `patterns`; `ddbcap init` writes one to start from");
  }
  Loaded loaded{.path = path, .document = std::move(file.document), .stands_in = file.stands_in};
  Node& document = loaded.document;
  loaded.overridden = overrides.region || overrides.scale || !overrides.settings.empty();
  if (document.find("schema_version")) loaded.saved = unwrap_report(document);
  document = resolve_extends(std::move(document), path, files);

  std::vector<Setting> given;
  for (const std::string& text : overrides.settings)
    diagnostics.attempt([&] { given.push_back(parse_setting(text)); });
  const std::vector<Setting> settings = take_settings(document, std::move(given));
  const auto apply_those = [&](bool steering) {
    for (const Setting& setting : settings) {
      const bool is_passed_over = is_base && !steering && names_missing_part(setting, document);
      if (setting.steers_sources() == steering && !is_passed_over)
        diagnostics.attempt([&] { apply_setting(document, setting); });
    }
  };
  apply_those(true);
  apply_region_and_scale(document, {.region = overrides.region});
  if (document.find("sources")) {
    const auto origins = std::make_shared<import::Origins>();
    Joined joined = join_sources(document, files, path, origins.get());
    loaded.source_assumptions = std::move(joined.assumptions);
    loaded.unread = std::move(joined.unread);
    loaded.source_paths = std::move(joined.paths);
    loaded.origins = origins;
    if (file.stands_in) take_region_of_tables(document);
  }
  if (!settings.empty()) loaded.tables_before_settings = std::make_shared<const Node>(document["tables"]);
  apply_those(false);
  apply_region_and_scale(document, {.scale = overrides.scale});
  if (document["name"].is_null()) document.set("name", Node::string(default_name(path), document.at));
  return loaded;
}

void attach(Loaded& loaded, const Files& files, Diagnostics& diagnostics, const Progress& progress) {
  loaded.attachments = std::make_shared<const Attachments>(
      read_attachments(loaded.document, loaded.origins.get(), loaded.path, files, diagnostics, progress));
  std::ranges::move(embedded_unread(loaded.document["embedded"]), std::back_inserter(loaded.unread));
  loaded.document.erase("embedded");
}

template <class Places>
Node pick(const Node& map, const Places& places) {
  Node picked = Node::map(map.at);
  for (const int place : places) picked.children.push_back(map.children[place]);
  return picked;
}

// For a table, an index or a replica, and those inside it.
void restore_settings(Node& owner, const Node& before) {
  for (const char* key : {"capacity", "class", "warm_throughput"}) {
    if (before[key].is_null()) {
      owner.erase(key);
    } else if (!owner.is_scalar()) {
      owner.kind = Node::Kind::map;
      owner.set(key, before[key]);
    }
  }
  for (const char* key : {"indexes", "replicas"}) {
    if (!owner[key].is_map()) continue;
    for (Node& part : owner.find(key)->children) restore_settings(part, before[key][part.key]);
  }
}

}  // namespace

Loaded load_workload(const std::string& path, const Files& files, const Overrides& overrides,
                     const Progress& progress) {
  Loaded loaded = load_any_workload(path, files, overrides, progress);
  if (loaded.workload.tables.empty()) throw has_no_tables(loaded);
  return loaded;
}

InputError has_no_tables(const Loaded& loaded) {
  if (!loaded.origins)
    return {loaded.document.at, "the workload has no tables",
            "add `tables` or `sources`; `ddbcap init` writes an example"};
  std::vector<Diagnostic> all = defines_no_table(loaded.document.at).diagnostics();
  for (const Unread& one : loaded.unread)
    all.push_back({one.at, one.target + " is not read. " + one.cause, one.remedy});
  return InputError(std::move(all));
}

Loaded load_any_workload(const std::string& path, const Files& files, const Overrides& overrides,
                         const Progress& progress) {
  Diagnostics diagnostics;
  Loaded loaded = assemble(path, files, overrides, false, diagnostics);
  attach(loaded, files, diagnostics, progress);
  read_into(loaded, diagnostics, std::nullopt);
  return loaded;
}

Loaded load_base_workload(const std::string& path, const Files& files, const Overrides& overrides,
                          const Progress& progress, const Loaded* later) {
  Diagnostics diagnostics;
  Loaded loaded = assemble(path, files, overrides, true, diagnostics);
  const bool lacks_parts = later != nullptr && drop_unbuilt_parts(loaded, *later);
  attach(loaded, files, diagnostics, progress);
  diagnostics.throw_if_any();
  while (true) {
    try {
      Diagnostics of_this_try;
      loaded.workload = {};
      read_into(loaded, of_this_try, std::nullopt);
      return loaded;
    } catch (const InputError& error) {
      if (!lacks_parts || !drop_what_used_them(loaded.document, error)) throw;
    }
  }
}

Loaded reread(const Loaded& origin, Node document, bool keeps_timeline) {
  Loaded loaded{.path = origin.path,
                .document = std::move(document),
                .attachments = origin.attachments,
                .source_assumptions = origin.source_assumptions,
                .unread = origin.unread,
                .saved = origin.saved};
  Diagnostics diagnostics;
  read_into(loaded, diagnostics, keeps_timeline ? std::optional(origin.timeline) : std::nullopt);
  return loaded;
}

Loaded edited(const Loaded& loaded, const std::vector<Edit>& edits) {
  Node document = loaded.document;
  for (const Edit& edit : edits) apply_edit(document, edit);
  return reread(loaded, std::move(document));
}

std::optional<Loaded> before_settings(const Loaded& loaded) {
  if (!loaded.tables_before_settings) return std::nullopt;
  Node document = loaded.document;
  for (Node& table : document.ensure_map("tables").children) {
    if (const Node* before = loaded.tables_before_settings->find(table.key)) restore_settings(table, *before);
  }
  if (same_content(document["tables"], loaded.document["tables"])) return std::nullopt;
  return reread(loaded, std::move(document));
}

Loaded looking_at(const Loaded& loaded, Purpose purpose, int month) {
  Loaded other = loaded;
  other.timeline.timeline = loaded.workload.timeline.looking_at(purpose, month);
  other.workload.timeline = other.timeline.timeline;
  return other;
}

const Node& node_of_caller(const Loaded& loaded, int caller) {
  const auto patterns = std::ssize(loaded.workload.patterns);
  return caller < patterns ? loaded.document["patterns"].children[caller]
                           : loaded.document["journeys"].children[caller - patterns];
}

std::vector<std::string> keys_of_caller(const Workload& workload, int caller) {
  return {workload.journey_of(caller) ? "journeys" : "patterns", workload.caller(caller).name};
}

std::vector<WorkloadPart> independent_parts(const Workload& workload) {
  std::vector<int> leader(workload.tables.size());
  std::ranges::iota(leader, 0);
  const auto leader_of = [&](int table) {
    while (leader[table] != table) table = leader[table] = leader[leader[table]];
    return table;
  };
  for (const Pattern& pattern : workload.patterns) {
    for (const Action& action : pattern.actions)
      leader[leader_of(action.table)] = leader_of(pattern.actions[0].table);
  }
  std::vector<WorkloadPart> parts(leader.size());
  for (int t = 0; t < std::ssize(leader); ++t) parts[leader_of(t)].tables.push_back(t);
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    parts[leader_of(workload.patterns[p].actions[0].table)].patterns.push_back(p);
  }
  std::erase_if(parts, [](const WorkloadPart& part) { return part.tables.empty(); });
  return parts;
}

Loaded slice(const Loaded& loaded, const WorkloadPart& part) {
  std::set<int> curves;
  if (const Curve* of_measured = loaded.workload.default_curve())
    curves.insert(static_cast<int>(of_measured - loaded.workload.curves.data()));
  for (const int pattern : part.patterns) {
    if (const auto curve = loaded.workload.patterns[pattern].level.curve) curves.insert(*curve);
  }
  const std::vector<int> journeys = journeys_calling(loaded.workload, part.patterns);
  for (const int journey : journeys) {
    if (const auto curve = loaded.workload.journeys[journey].level.curve) curves.insert(*curve);
  }
  Node document = Node::map(loaded.document.at);
  for (const Node& entry : loaded.document.children) {
    if (entry.key == "tables") {
      document.append(entry.key, pick(entry, part.tables));
    } else if (entry.key == "patterns") {
      document.append(entry.key, pick(entry, part.patterns));
    } else if (entry.key == "journeys") {
      document.append(entry.key, pick(entry, journeys));
    } else if (entry.key == "traffic") {
      document.append(entry.key, pick(entry, curves));
    } else if (entry.key != "budget") {
      document.children.push_back(entry);
    }
  }
  drop_calls_to_missing_patterns(document);
  return reread({.path = loaded.path, .attachments = loaded.attachments, .timeline = loaded.timeline},
                std::move(document));
}

}  // namespace ddbcap
