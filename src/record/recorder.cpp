#include "record/recorder.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <mutex>

#include "model/random.hpp"
#include "record/item_locks.hpp"
#include "record/known_tables.hpp"
#include "record/run_names.hpp"
#include "record/side_reads.hpp"
#include "record/tally.hpp"
#include "record/watch.hpp"

namespace ddbcap::record {
namespace {

// It goes into the recording, so it is kept to what an operation's name can be.
std::string operation_in(std::string_view target) {
  constexpr std::size_t k_longest = 50;
  const std::string_view name = target.substr(target.find('.') + 1);
  return !name.empty() && name.size() <= k_longest && std::ranges::all_of(name, absl::ascii_isalpha)
             ? std::string(name)
             : "an unknown operation";
}

// The key id and the region, from Credential=KEY/DATE/REGION/dynamodb. Emulators keep data apart by them.
std::string scope_of(std::string_view authorization) {
  const std::size_t date = authorization.find('/');
  const std::size_t region = authorization.find('/', date + 1);
  if (region == std::string_view::npos) return "";
  return std::string(authorization.substr(0, date))
      .append(authorization.substr(region, authorization.find('/', region + 1) - region));
}

// Ties the page that a reply offers to the request that takes it up. Zero for none.
std::uint64_t page_key(const RunName& run, const Step& step, const Wire& last_key, std::string_view token) {
  if (!token.empty()) return stable_hash(token);
  return last_key.empty() ? 0 : mixed(run.id, step.table->identity_of(last_key));
}

MeteredCall call_of(const Request& request, std::vector<Touch> touches, bool is_further_page) {
  const Step& first = request.steps.front();
  const KeySchema& key = first.table->key;
  const bool is_one_item =
      first.index == nullptr && first.verb == Verb::query && fixes(first.ranges.front(), key.attributes());
  const Wire& segment = field(first.paging, "Segment");
  return {.shape = shape_of(request),
          .touches = std::move(touches),
          .continues = is_further_page || (segment.is_number() && segment != 0),
          .lacks_limit = first.verb == Verb::query && !first.limit && !is_one_item,
          .reads_whole_table = first.verb == Verb::scan && (!first.limit || is_further_page)};
}

}  // namespace

class Recorder::State {
public:
  void watch(const Incoming& incoming, Emulator& emulator) {
    Attempt attempt{.op = operation_in(incoming.target), .scope = scope_of(incoming.authorization)};
    if (!is_billed(attempt.op)) return watch_tables(attempt, incoming.body, emulator);
    {
      const std::scoped_lock lock(m_mutex);
      attempt.run = run_of(incoming, m_started);
      if (attempt.run.journey == k_setup) ++m_result.setup_calls;
    }
    if (attempt.run.journey == k_setup) {
      emulator.forward();
      return;
    }
    attempt.has_id = !incoming.invocation_id.empty();
    attempt.id = mixed(stable_hash(incoming.invocation_id), std::hash<std::string_view>()(incoming.body));
    meter(attempt, incoming.body, emulator);
  }

  void start_run(std::string_view name) {
    const std::scoped_lock lock(m_mutex);
    m_started = {journey_in_path(name), ++m_runs_started};
    if (m_started->journey != k_setup) m_tally.start(*m_started);
  }

  Result finish() {
    const std::scoped_lock lock(m_mutex);
    while (!m_failures.empty()) give_up_on_one();
    Tally::Counts counts = m_tally.counts();
    m_result.text = m_tally.text();
    m_result.calls = counts.calls;
    m_result.patterns = counts.patterns;
    m_result.journeys = counts.journeys;
    m_result.unmetered = std::move(counts.unmetered);
    return m_result;
  }

private:
  // One try of a call.
  struct Attempt {
    std::string op;
    std::string scope;
    RunName run;
    std::uint64_t id = 0;  // the same for each try
    bool has_id = false;   // otherwise a retry cannot be told from the same call made again
    bool reached_emulator = true;
  };

  void watch_tables(const Attempt& attempt, std::string_view body, Emulator& emulator) {
    const Answer answer = emulator.forward();
    if (answer.status != 200 || !attempt.op.ends_with("Table") || attempt.op == "DescribeTable") return;
    // A table that cannot be learnt now is reported at its first call.
    cause_of_failure([&] { m_tables.learn(attempt.scope, attempt.op, parse_wire(body)); });
  }

  // Empty where the work succeeds.
  template <class Work>
  static std::string cause_of_failure(const Work& work) {
    try {
      work();
      return "";
    } catch (const Unmetered& failure) {
      return failure.cause;
    } catch (const Wire::exception&) {
      return "the request or its reply is not in DynamoDB's form";
    }
  }

  void meter(Attempt& attempt, std::string_view body, Emulator& emulator) {
    Request request;
    std::vector<std::unique_lock<std::mutex>> locks;
    std::vector<std::optional<Item>> before;
    std::string cause = cause_of_failure([&] {
      request = read_request(attempt.op, parse_wire(body), [&](const std::string& table) {
        return m_tables.schema_of(attempt.scope, table, emulator);
      });
      locks = m_locks.hold(request);
      before = items_before(request, emulator);
    });
    const Answer answer = emulator.forward();
    attempt.reached_emulator = answer.status != 0;
    const Outcome outcome = outcome_of(answer);
    if (!settle(attempt, outcome)) return;
    if (outcome == Outcome::unsupported) cause = "the emulator does not support it";
    if (cause.empty()) {
      cause = cause_of_failure([&] {
        add_call(attempt, request, std::move(before), parse_wire(answer.body),
                 outcome == Outcome::condition_failed, emulator);
      });
    }
    if (cause.empty()) return;
    const std::scoped_lock lock(m_mutex);
    m_result.lost_calls |= cause == k_no_answer;
    m_tally.add_unmetered(attempt.run, attempt.op, cause);
  }

  // Says whether this try is the one that counts.
  bool settle(const Attempt& attempt, Outcome outcome) {
    constexpr std::size_t k_most_failures = 10'000;
    const std::scoped_lock lock(m_mutex);
    if (attempt.has_id && m_counted.contains(attempt.id)) return false;
    if (outcome == Outcome::unanswered) {
      if (m_failures.size() == k_most_failures) give_up_on_one();
      m_failures[attempt.id] = attempt;
      return false;
    }
    m_failures.erase(attempt.id);
    if (outcome == Outcome::refused) {
      ++m_result.refused_calls;
      return false;
    }
    if (attempt.has_id) m_counted[attempt.id] = true;
    return true;
  }

  void give_up_on_one() {
    const Attempt attempt = std::move(m_failures.extract(m_failures.begin()).mapped());
    m_result.lost_calls |= !attempt.reached_emulator;
    m_tally.add_unmetered(attempt.run, attempt.op, "the emulator failed on it");
  }

  void add_call(const Attempt& attempt, const Request& request, std::vector<std::optional<Item>> before,
                const Wire& reply, bool failed, Emulator& emulator) {
    const Step& first = request.steps.front();
    const std::uint64_t page =
        page_key(attempt.run, first, field(first.paging, "ExclusiveStartKey"), request.next_token);
    std::unique_lock lock(m_mutex);
    const bool is_further_page = page != 0 && m_pages.contains(page);
    if (!request.next_token.empty() && !is_further_page)
      throw Unmetered{"the page before it was not recorded"};
    const std::size_t skipped = is_further_page && request.is_partiql ? m_pages[page] : 0;
    lock.unlock();

    Watched watched = watch_call(request, std::move(before), reply, failed, skipped, emulator);
    // A batch is answered with 200 even where each of its parts is refused.
    if (watched.touches.empty()) {
      lock.lock();
      ++m_result.refused_calls;
      return;
    }
    MeteredCall call = call_of(request, std::move(watched.touches), is_further_page);

    lock.lock();
    if (const std::uint64_t next = page_key(attempt.run, first, field(reply, "LastEvaluatedKey"),
                                            text_of(field(reply, "NextToken"))))
      m_pages[next] = skipped + watched.evaluated;
    if (!request.token.empty() && !failed && is_write(first.verb)) follow_token(request.token, call.touches);
    m_tally.add(attempt.run, call);
  }

  // A transaction that is repeated with its token reads its items, and writes nothing.
  void follow_token(const std::string& token, std::vector<Touch>& touches) {
    std::vector<Touch>& replays = m_replays[mixed(stable_hash(token), touches.front().identity)];
    if (!replays.empty()) {
      touches = replays;
      return;
    }
    for (const Touch& write : touches) replays.push_back(replay_of(write));
  }

  KnownTables m_tables;
  ItemLocks m_locks;
  std::mutex m_mutex;  // guards all that follows
  Tally m_tally;
  Result m_result;
  std::optional<RunName> m_started;
  std::uint64_t m_runs_started = 0;
  Recent<bool> m_counted{20'000};
  std::map<std::uint64_t, Attempt> m_failures;  // that a retry may yet mend
  Recent<std::size_t> m_pages{4096};            // the number of items before each
  Recent<std::vector<Touch>> m_replays{256};
};

bool is_dynamodb_call(std::string_view target) {
  return target.starts_with("DynamoDB");
}

Recorder::Recorder() : m_state(std::make_unique<State>()) {}
Recorder::~Recorder() = default;

void Recorder::watch(const Incoming& call, Emulator& emulator) {
  m_state->watch(call, emulator);
}

void Recorder::start_run(std::string_view name) {
  m_state->start_run(name);
}

Recorder::Result Recorder::finish() {
  return m_state->finish();
}

}  // namespace ddbcap::record
