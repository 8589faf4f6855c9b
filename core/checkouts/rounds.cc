#include "checkouts/rounds.h"

#include <algorithm>

#include "base/clock.h"
#include "base/wire.h"
#include "checkouts/exchange.h"
#include "checkouts/survey.h"

namespace odh::checkouts {
namespace {

constexpr int kMostRounds = 4, kRetryMs = 30'000, kPatienceMs = 120'000;

void exchange_loan(const Loan& loan, const Strings& covered, const Environment& env,
                   const RunInside& run, Place place) {
  const std::int64_t retry_at_ms = outcome_of(loan).retry_at_ms;
  const bool is_waiting = unix_time_ms() < retry_at_ms;
  Outcome outcome{state_of(loan)};
  Ledger ledger = Ledger::read(loan);
  if (!is_waiting) ledger.refused.clear();
  HostGit git(loan, env);
  bool failed = false, failed_inside = false;
  std::exception_ptr broken;
  const RunInside watched = [&](const Strings& argv, int in, int out, int err, int timeout_ms) {
    if (broken) std::rethrow_exception(broken);
    try {
      const int status = run(argv, in, out, err, timeout_ms);
      failed_inside = failed_inside || status != 0;
      return status;
    } catch (const Error&) {
      if (place == Place::away) broken = std::current_exception();
      throw;
    }
  };
  try {
    bool changed = true;
    for (int round = 0; changed && round < kMostRounds; ++round) {
      AwayRepository away(loan, env, watched);
      Exchange exchange(loan, ledger, covered, git, watched,
                        place == Place::away ? &away : nullptr);
      changed = exchange.run();
      outcome.notices = exchange.notices();
      failed = exchange.failed();
    }
  } catch (const Error& error) {
    outcome.notices = {
        "Commits cannot be exchanged with the environment: " + printable(error.what()) + "."};
    failed = true;
  }
  if (broken) {
    ledger.refused.clear();
    ledger.write(loan);
    write_record(loan.folder + "/outcome",
                 wire::encode(Outcome{.notices = outcome_of(loan).notices}));
    std::rethrow_exception(broken);
  }
  outcome.is_failing_inside = failed && failed_inside && is_waiting;
  if (failed) outcome.retry_at_ms = is_waiting ? retry_at_ms : unix_time_ms() + kRetryMs;
  if (const std::size_t count = outcome.notices.size(); count > kMostNotices) {
    outcome.notices.resize(kMostNotices);
    outcome.notices.push_back("There are " + std::to_string(count - kMostNotices) +
                              " more like these.");
  }
  ledger.write(loan);
  write_record(loan.folder + "/outcome", wire::encode(outcome));
}

}  // namespace

LockFile locked(const std::string& folder) {
  LockFile lock(folder + "/lock");
  lock.lock(0);
  return lock;
}

Outcome outcome_of(const Loan& loan) {
  const std::string bytes = read_record(loan.folder + "/outcome");
  return bytes.empty() ? Outcome{} : wire::decode<Outcome>(bytes);
}

void exchange_loans(const std::string& folder, const Environment& env, const RunInside& run,
                    Place place) {
  const Arrangement arrangement = Arrangement::read(folder);
  // A container whose git never ends must not hold up `odh stop` for long.
  const std::int64_t deadline = steady_ms() + kPatienceMs;
  const RunInside in_time = [&](const Strings& argv, int in, int out, int err, int timeout_ms) {
    const std::int64_t left = std::min<std::int64_t>(deadline - steady_ms(), timeout_ms);
    if (left <= 0) throw Error("the environment's git takes too long");
    return run(argv, in, out, err, static_cast<int>(left));
  };
  // Submodules first, since their superproject's commits name theirs.
  for (auto loan = arrangement.loans.rbegin(); loan != arrangement.loans.rend(); ++loan)
    exchange_loan(*loan, arrangement.covered, env, in_time, place);
}

}  // namespace odh::checkouts
