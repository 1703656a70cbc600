#include "plan/choice.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "plan/cures.hpp"
#include "plan/edits.hpp"
#include "plan/guesses.hpp"
#include "pricing/term.hpp"

namespace ddbcap {
namespace {

using Mix = std::vector<const Candidate*>;
using CostOfMix = std::function<Dollars(const Mix&)>;

// Moves tables to their alternative wherever that lowers the pooled cost.
Mix cheapest_mix(Mix mix, const Mix& alternatives, const CostOfMix& cost_of) {
  std::vector<std::size_t> movable;
  for (std::size_t t = 0; t < mix.size(); ++t) {
    if (alternatives[t] != mix[t] && mix[t]->mode->cost.value > 0) movable.push_back(t);
  }
  std::ranges::stable_sort(movable, {},
                           [&](std::size_t t) { return alternatives[t]->mode->cost / mix[t]->mode->cost; });
  // Many tables are tried in groups, the most promising first, so that the pool is priced only so many times.
  constexpr std::size_t k_most_trials = 16;
  const std::size_t group = (movable.size() + k_most_trials - 1) / k_most_trials;
  Dollars best = cost_of(mix);
  for (std::size_t first = 0; first < movable.size(); first += group) {
    Mix trial = mix;
    for (std::size_t i = first; i < std::min(first + group, movable.size()); ++i)
      trial[movable[i]] = alternatives[movable[i]];
    const Dollars cost = cost_of(trial);
    if (cost > best - k_half_cent) continue;
    best = cost;
    mix = std::move(trial);
  }
  return mix;
}

bool can_hold(const ModeResult& mode, const Planning& planning) {
  const auto is_past_any_quota = [](const LaneResult& lane) {
    return lane.policy != nullptr && lane.policy->max > limit::k_rate;
  };
  return !mode.fails_at(Limit::provisioned, planning) && std::ranges::none_of(mode.lanes, is_past_any_quota);
}

// A Scan reads every partition, and capacity brings partitions. Where that counts, the policy was priced on
// too little, and may never catch up with what it causes.
bool feeds_its_scans(const Evaluation& evaluation, int place, const ModeResult& mode) {
  constexpr double k_negligible = 0.01;
  const Table& table = evaluation.workload->tables[place];
  return std::ranges::any_of(evaluation.demand.streams_of[place], [&](int stream) {
    const Pattern& scan = *evaluation.demand.streams[stream].request;
    if (mode.mode() == Mode::on_demand || !scans_everything(scan)) return false;
    const int replica = replica_of(scan, table);
    const int target = table.capacity_owner(scan.actions[0].target);
    const ReadWrite<Policy>& policies = mode.setup().replicas[replica][target];
    const Bytes size = evaluation.demand.contents[place].targets[target].size;
    const double added = partitions_for(size, {policies.read.min, policies.write.min}) -
                         partitions_for(size, throughput_granted(table, replica, target, table.home().mode));
    const double units = mode.lane(replica, target, Dimension::read).units.total();
    return added * evaluation.demand.streams[stream].requests.total() > units * k_negligible;
  });
}

// The first month then understates what the table's throughput will cost.
bool rises_for_good(const TableResult& table) {
  const auto ends_higher = [](const Load::Term& term) {
    const std::vector<Curve::Point>& points = term.shape->points();
    return !points.empty() && points.back().level > points.front().level;
  };
  return std::ranges::any_of(loads_of(table.demand.load), [&](const Load* load) {
    return std::ranges::any_of(load->terms(), ends_higher);
  });
}

// Nobody should deploy a change for cents.
Dollars least_saving(const Candidate& earlier) {
  return earlier.keeps_capacity || earlier.mode->mode() == Mode::on_demand ? k_worth_saying : k_half_cent;
}

// The cheapest that holds and passes the test. Of two that cost much the same, the earlier.
template <class Test>
const Candidate* cheapest_of(const std::vector<Candidate>& candidates, Test passes) {
  const Candidate* best = nullptr;
  for (const Candidate& one : candidates) {
    if (one.holds && passes(one) && (best == nullptr || one.cost() < best->cost() - least_saving(*best)))
      best = &one;
  }
  return best;
}

class Chooser {
public:
  Chooser(const ScenarioPtr& scenario, Evaluator& evaluator, Reach reach)
      : m_scenario(scenario),
        m_workload(scenario->workload()),
        m_evaluator(evaluator),
        m_reach(reach),
        m_choices(m_workload.tables.size()),
        m_candidates(m_workload.tables.size()) {}

  std::vector<Choice> choose() {
    for (const Finding& finding : m_scenario->findings) {
      if (blames_capacity(finding)) m_choices[finding.table].failed_before = true;
    }
    for_each_index(m_choices.size(), m_evaluator.progress(), "Searching policies",
                   [&](std::size_t place) { gather(static_cast<int>(place)); });
    if (m_reach.table_class) {
      for (const TableClass table_class : {TableClass::standard, TableClass::standard_ia})
        try_class(table_class);
    }
    Mix cheapest;
    for (const std::vector<Candidate>& all : m_candidates)
      cheapest.push_back(cheapest_of(all, [](const Candidate&) { return true; }));
    const Mix best = m_workload.is_pooled() || m_reach.commitments ? best_pooled(cheapest) : cheapest;
    for (std::size_t t = 0; t < best.size(); ++t) {
      m_choices[t].chosen = *best[t];
      if (best[t]->mode->mode() != cheapest[t]->mode->mode()) m_choices[t].why = Choice::Why::already_paid;
    }
    return std::move(m_choices);
  }

private:
  bool is_free_to_choose(int place) const {
    const TableResult& table = m_scenario->evaluation.tables[place];
    return table.has_traffic && !table.lacks_rates && !is_partly_measured(place) &&
           !waits_for_measurement(m_scenario->evaluation, place);
  }

  // Its load is known only from metrics, and those leave out a replica, the table or a whole GSI. Of a table
  // from a source, they must show both reads and writes, since nobody has said that it has none.
  bool is_partly_measured(int place) const {
    const Table& table = m_workload.tables[place];
    if (!m_scenario->evaluation.demand.patterns_of[place].empty()) return false;
    const auto& origins = m_scenario->loaded->origins;
    const int needed = origins && origins->tables.contains(table.name) ? 2 : 1;
    bool has_some = false;
    bool lacks_some = table.is_global();
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target) || (target > 0 && table.index(target)->is_new)) continue;
      const Measured& measured = table.target_measured(target);
      const int series = (measured.read ? 1 : 0) + (measured.write ? 1 : 0);
      has_some |= series > 0;
      lacks_some |= series < needed;
    }
    return has_some && lacks_some;
  }

  Choice::Why why_unknown(int place) const {
    if (m_scenario->evaluation.tables[place].lacks_rates) return Choice::Why::lacks_rates;
    return is_partly_measured(place) ? Choice::Why::partly_measured : Choice::Why::no_traffic;
  }

  // Fixed capacity costs the same whatever its traffic, so its class can be chosen without any.
  bool is_fixed_without_traffic(int place) const {
    const TableResult& table = m_scenario->evaluation.tables[place];
    return !table.has_traffic && std::ranges::all_of(table.configured->lanes, [](const LaneResult& lane) {
      return lane.policy != nullptr && lane.policy->is_fixed();
    });
  }

  // Trying a class takes an evaluation of the whole workload, so the price list first rules out most tables.
  bool may_gain_in(int place, TableClass table_class) const {
    const auto is_elsewhere = [&](const Replica& site) { return site.table_class != table_class; };
    const bool is_known =
        is_free_to_choose(place) ||
        (is_fixed_without_traffic(place) && !m_scenario->evaluation.demand.contents[place].unknown);
    if (!is_known || std::ranges::none_of(m_workload.tables[place].replicas, is_elsewhere)) return false;
    if (table_class == TableClass::standard_ia && rises_for_good(m_scenario->evaluation.tables[place]))
      return false;
    const Prices& prices = m_scenario->evaluation.prices;
    bool gains = table_class == TableClass::standard;  // which alone can be reserved
    for (const Candidate& one : m_candidates[place]) {
      std::vector<const Usage*> all;
      one.result().add_usage(*one.mode, all);
      Dollars change;
      for (const Usage* usage : all) {
        const std::optional<Dollars> price = prices.find(usage->region, table_class, usage->item);
        if (!price) return false;
        // A class is kept for long, so a year's saving must pay for what lies outside the month.
        const double quantity = usage->quantity.total() + usage->quantity.outside_month() / 12;
        change += *price * quantity - prices.cost(*usage, quantity);
      }
      gains |= change.value < 0;
    }
    return gains;
  }

  void try_class(TableClass table_class) {
    std::vector<int> places;
    std::vector<Edit> edits;
    for (int place = 0; place < std::ssize(m_choices); ++place) {
      if (!may_gain_in(place, table_class)) continue;
      places.push_back(place);
      append(edits, in_class(*m_scenario->loaded, place, table_class));
    }
    const ScenarioPtr moved = changed(m_scenario, edits, m_evaluator);
    for_each_index(places.size(), [&](std::size_t i) {
      const int place = places[i];
      if (is_free_to_choose(place)) return add_candidates(moved, place);
      m_candidates[place].push_back({moved, place, moved->evaluation.tables[place].configured, true});
    });
  }

  // What is configured comes first, so that it wins a tie.
  void add_candidates(const ScenarioPtr& scenario, int place) {
    const Evaluation& evaluation = scenario->evaluation;
    std::vector<Candidate>& all = m_candidates[place];
    const auto add = [&](const std::shared_ptr<const ModeResult>& mode) {
      all.push_back({scenario, place, mode, false,
                     can_hold(*mode, m_workload.planning) && !feeds_its_scans(evaluation, place, *mode)});
    };
    const bool still_holds = !m_choices[place].failed_before && !m_choices[place].short_at_high_guess;
    all.push_back({scenario, place, evaluation.tables[place].configured, true, still_holds});
    add(m_evaluator.on_demand(evaluation, place));
    add(m_evaluator.proposed(evaluation, place));
    if (!m_reach.measured) return;
    add(m_evaluator.proposed(evaluation, place, Proposing::measured));
    // The plain proposal holds on the one month that was measured. Where more were drawn, that is not enough.
    const ModeResult& fitted = *all.back().mode;
    const ModeResult& plain = *all[all.size() - 2].mode;
    if (fitted.proposal->lanes.empty() || fitted.setup() == plain.setup()) return;
    for (Candidate& one : std::span(all).last(4)) {
      if (one.mode->setup() == plain.setup()) one.holds = false;
    }
  }

  void gather(int place) {
    Choice& choice = m_choices[place];
    std::vector<Candidate>& all = m_candidates[place];
    choice.short_at_high_guess = is_short_at_high_guess(m_scenario->evaluation, place);
    add_candidates(m_scenario, place);
    choice.on_demand = all[1].mode;
    choice.proposed = all[2].mode;
    if (m_reach.measured) choice.measured = all[3].mode;

    if (choice.proposed->mode() == Mode::on_demand) choice.why = Choice::Why::needs_on_demand;
    if (waits_for_measurement(m_scenario->evaluation, place)) {
      choice.why = Choice::Why::waits_for_measurement;
      std::erase_if(all, [](const Candidate& one) { return one.mode->mode() != Mode::on_demand; });
    } else if (!is_free_to_choose(place)) {
      // With no traffic given, on-demand would only look free.
      choice.why = why_unknown(place);
      all.resize(1);
      all.front().holds = true;
    }
  }

  Dollars pooled_cost(const Mix& mix) const {
    std::vector<const Usage*> usage;
    std::vector<const Usage*> committable;
    for (const Candidate* one : mix) {
      one->result().add_usage(*one->mode, usage);
      if (m_reach.commitments && is_free_to_choose(one->place))
        one->result().add_usage(*one->mode, committable);
    }
    const Prices& prices = m_scenario->evaluation.prices;
    Commitments commitments = m_workload.owned();
    if (m_reach.commitments)
      commitments = Term({Pool(committable, prices, m_workload, Span::usual)}, {0}, prices, m_workload)
                        .with_best(commitments, 3);
    return Pool(usage, prices, m_workload).total(commitments);
  }

  // Reservations and the free tier pay only for provisioned capacity in the Standard class.
  Mix best_pooled(const Mix& cheapest) const {
    const auto is_reservable = [](const Candidate& one) {
      return one.mode->mode() == Mode::provisioned && one.table_class() == TableClass::standard;
    };
    Mix reservable;
    Mix unchanged;
    for (std::size_t t = 0; t < cheapest.size(); ++t) {
      const Candidate* found = cheapest_of(m_candidates[t], is_reservable);
      reservable.push_back(found != nullptr ? found : cheapest[t]);
      unchanged.push_back(m_candidates[t].front().holds ? &m_candidates[t].front() : cheapest[t]);
    }
    const CostOfMix cost_of = [this](const Mix& mix) { return pooled_cost(mix); };
    // What is owned may leave nothing to save, and then nothing should change.
    Mix best = unchanged;
    Dollars least = cost_of(best);
    // Small tables may fill a block only together, so the search starts from both ends.
    for (const Mix& mix :
         {cheapest_mix(cheapest, reservable, cost_of), cheapest_mix(reservable, cheapest, cost_of)}) {
      const Dollars cost = cost_of(mix);
      if (cost > least - (best == unchanged ? k_worth_saying : k_half_cent)) continue;
      least = cost;
      best = mix;
    }
    return best;
  }

  const ScenarioPtr& m_scenario;
  const Workload& m_workload;
  Evaluator& m_evaluator;
  Reach m_reach;
  std::vector<Choice> m_choices;
  std::vector<std::vector<Candidate>> m_candidates;  // of each table
};

}  // namespace

std::vector<Choice> choose_settings(const ScenarioPtr& scenario, Evaluator& evaluator, Reach reach) {
  return Chooser(scenario, evaluator, reach).choose();
}

}  // namespace ddbcap
