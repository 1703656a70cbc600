#pragma once

#include <memory>

#include "evaluate/evaluation.hpp"
#include "evaluate/memo.hpp"
#include "model/parallel.hpp"

namespace ddbcap {

// Turns workloads into numbers. It keeps every shape, search and simulation, so a workload that differs in
// one table costs little more than that table. Safe to use from any thread. It refers to the book.
class Evaluator {
public:
  explicit Evaluator(const PriceBook& book, Progress progress = {});
  // For work that is not needed afterwards. It finds what `parent` has, and must not outlive it.
  explicit Evaluator(const Evaluator* parent);

  // As configured. Throws InputError on a missing price.
  Evaluation evaluate(const Workload& workload);

  // One table, run in another way.
  std::shared_ptr<const ModeResult> on_demand(const Evaluation& evaluation, int table);
  // On-demand where the table cannot be provisioned.
  std::shared_ptr<const ModeResult> proposed(const Evaluation& evaluation, int table,
                                             Proposing proposing = Proposing::all);

  const Progress& progress() const { return m_progress; }

private:
  // All that a search or a simulation depends on.
  struct Inputs {
    struct Key {
      std::vector<Load::Term> load;
      std::vector<Load::Term> item_load;
      Unsplittable unsplittable;
      std::optional<Duration> rotates;
      double split_for;
      bool operator==(const Key&) const = default;
    };
    struct Lane {
      std::vector<Load::Term> load;
      bool is_new = false;
      std::optional<Policy> given;
      std::vector<Key> hot_keys;
      double granted = 0;
      std::optional<double> maximum;
      std::optional<double> served;
      bool operator==(const Lane&) const = default;
    };

    Timeline timeline;
    Planning planning;
    bool bill_peak = false;
    std::size_t replicas = 0;
    std::vector<Lane> lanes;
    Proposing proposing = Proposing::all;
    std::vector<bool> has_capacity;  // by target
    TableSetup setup;
    double growth = 1;
    std::vector<std::vector<Load::Term>> high_loads;

    bool operator==(const Inputs&) const = default;
    std::size_t hash() const;
  };

  static Inputs search_inputs(const Workload& workload, const Table& table, const TableLoad& load,
                              Proposing proposing);
  static Inputs simulation_inputs(const Workload& workload, const Table& table, const TableLoad& load,
                                  const TableSetup& setup);
  std::shared_ptr<const ModeResult> run(const Evaluation& evaluation, int place,
                                        std::shared_ptr<const Proposal> proposal);
  std::shared_ptr<const std::vector<LaneRun>> run_if_new(const Evaluation& evaluation, int place);
  void evaluate_table(Evaluation& evaluation, int place);

  const PriceBook* m_book;
  Progress m_progress;
  std::shared_ptr<ShapeStore> m_shapes;
  Memo<Inputs, Proposal> m_proposals;
  Memo<Inputs, std::vector<LaneRun>> m_runs;
};

}  // namespace ddbcap
