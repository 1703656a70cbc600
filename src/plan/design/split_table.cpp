#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "metering/index_entry.hpp"
#include "model/text.hpp"
#include "plan/design/redesign.hpp"
#include "traffic/calendar.hpp"

// The steady patterns stay, on provisioned capacity. The spiky ones get an on-demand table of their own.
namespace ddbcap {
namespace {

bool is_spiky(const Shape& shape, const Timeline& timeline) {
  constexpr double k_times_the_mean = 3;
  return peak_of(shape, timeline) * timeline.month().count() >
         k_times_the_mean * shape.seconds(timeline).total();
}

// Makes the settings of a table or replica those of its second table. Whatever is billed by use stays, so
// that no dropped feature counts as a saving. What has a size of its own is the first table's, and is paid
// for once.
void keep_services(Node& site, bool keeps_dax) {
  for (const char* key : {"capacity", "imports", "bulk_puts"}) site.erase(key);
  if (!keeps_dax) site.erase("dax");
  for (const char* key : {"backups", "exports", "restores"}) {
    Node* copies = site.find(key);
    if (copies == nullptr) continue;
    if (copies->is_list())
      std::erase_if(copies->children, [](const Node& one) { return one.find("size") != nullptr; });
    if (copies->is_list() ? copies->children.empty() : copies->find("size") != nullptr) site.erase(key);
  }
}

// A sample belongs to its own table, so the copy is given the sizes and index entries that came from it.
void write_out_sample(const Redesign& design, const ItemType& item, Node& copy) {
  const Table& table = design.table();
  Node& type = *copy.find("items")->find(item.name);
  if (!type.find("sample") && !type.find("sample_file")) return;
  type.erase("sample");
  type.erase("sample_file");
  type.set("size", sizes_value(item.profile.size, std::identity()));
  for (int target = 1; target < table.targets(); ++target) {
    Node& index = copy.find("indexes")->ensure_map(table.index(target)->name);
    const IndexEntry entry = index_entry(table, *table.index(target), item);
    index.set("items", design.membership(target));
    if (entry.fixed_size && (entry.membership > 0 || !index.find("entry_size")))
      index.set("entry_size", size_value(entry.fixed_size->value));
  }
}

Node second_table(const Redesign& design, bool keeps_dax) {
  const Table& table = design.table();
  Node copy = design.node();
  for (const char* key : {"source_name", "stored", "measured", "budget"}) copy.erase(key);
  keep_services(copy, keeps_dax);
  if (Node* replicas = copy.find("replicas")) {
    for (Node& replica : replicas->children) {
      replica.erase("indexes");
      keep_services(replica, keeps_dax);
    }
  }
  for (const Index& index : table.indexes) {
    Node& written = copy.find("indexes")->ensure_map(index.name);
    for (const char* key : {"capacity", "measured", "stored"}) written.erase(key);
    if (index.projection == Projection::include && !index.entry_size && index.stored &&
        index.stored->count > 0)
      written.set("entry_size", size_value(index.stored->size.value / index.stored->count));
  }
  for (const ItemType& item : table.items) {
    write_out_sample(design, item, copy);
    if (item.count) copy.find("items")->find(item.name)->set("count", number_value(0));
  }
  return copy;
}

// Has ddbcap propose all of the table's capacity.
std::vector<Edit> all_proposed(const Redesign& design) {
  const Table& table = design.table();
  std::vector<Edit> edits{{keys_of(table, 0, {"capacity"}), Node::scalar("proposed")}};
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const Node& site =
        replica == 0 ? design.node() : design.node()["replicas"][table.replicas[replica].region];
    for (int target = replica == 0 ? 1 : 0; target < table.targets(); ++target) {
      const Node& settings = target == 0 ? site : site["indexes"][table.index(target)->name];
      if (settings.find("capacity"))
        edits.push_back({keys_in_replica(table, replica, target, {"capacity"}), {}});
    }
  }
  return edits;
}

}  // namespace

void split_table(const Redesign& design) {
  const Table& table = design.table();
  const std::string name = table.name + "-spiky";
  if (table.has_index(IndexType::vector) || !is_valid_name(name) ||
      holds(names_of(design.workload().tables), name))
    return;
  std::map<const Shape*, bool> spiky;
  std::vector<Edit> edits;
  std::vector<std::string> moved;
  bool keeps_dax = false;
  for (const int p : design.patterns()) {
    const Pattern& pattern = design.workload().patterns[p];
    if (design.node_of(pattern).find("actions") != nullptr || pattern.actions.size() > 1) return;
    const auto is_spiky_stream = [&](int stream) {
      const Shape* shape = design.demand().streams[stream].shape;
      if (!spiky.contains(shape)) spiky[shape] = is_spiky(*shape, design.workload().timeline);
      return spiky[shape];
    };
    const bool moves = std::ranges::all_of(design.demand().patterns[p].streams, is_spiky_stream) &&
                       !scans_everything(pattern);
    if (moves) moved.push_back(pattern.name);
    keeps_dax |= moves && pattern.actions[0].cache_hits.has_value();
    edits.push_back(of_pattern(pattern, "table", Node::string(moves ? name : table.name)));
  }
  const bool has_steady = moved.size() < edits.size() || table.measured.read || table.measured.write;
  if (moved.empty() || !has_steady) return;
  edits.push_back({{"tables", name}, second_table(design, keeps_dax)});
  append(edits, all_proposed(design));
  design.offer(RemedyId::split_table, 0, table.at,
               fmt::format("Give {} an on-demand table, and provision {} for its steady base.",
                           show_list(moved), table.name),
               "It works only if the spiky traffic has items of its own.", std::move(edits));
}

}  // namespace ddbcap
