#pragma once

#include <mutex>
#include <optional>

#include "approvals/ledger.h"
#include "store/presence.h"

namespace odh::approvals {

struct Question : Record {
  std::int64_t expires_at = 0;
  bool blocking = false;  ///< A command waits for the answer.
};

/// What waits for a person. It lives in the database, so one process can ask and another answer.
/// Thread-safe.
class Questions {
 public:
  static constexpr std::int64_t kMaxReviews = 32;
  static constexpr std::int64_t kReviewMs = 24 * 3600 * 1000;

  Questions(store::Database& database, Ledger& ledger) : database_(database), ledger_(ledger) {}

  /// A question that this process waits on, and must `close`. It lapses if the process dies.
  std::int64_t open(const Request& request, int wait_ms);
  bool is_answered(std::int64_t id);
  /// Removes the question. Returns the person's decision, if there was one.
  std::optional<Decision> close(std::int64_t id);

  /// A question that nothing waits on. It replaces the project's earlier one of that kind.
  void offer_review(const Request& request);

  /// A question that nothing waits on, and that stays until it is answered or withdrawn. It is
  /// asked again even if it was denied.
  void offer(const Request& request);
  void withdraw(const std::string& fingerprint);

  /// Oldest first. Those about the same request appear once, and are answered together.
  std::vector<Question> waiting();
  /// `choice` is "once", "always" or "deny"; throws UsageError for another, or for "once" where
  /// nothing waits. Returns false if the question is gone.
  bool answer(std::int64_t id, const std::string& choice);
  /// Answers "always", whether or not it was asked.
  void approve(const Request& request);

 private:
  const store::Presence& presence();
  std::int64_t insert(const Request& request, std::int64_t wait_ms, store::Value asker);
  void settle(const Request& request, const std::string& choice);

  store::Database& database_;
  Ledger& ledger_;
  std::once_flag announced_;
  std::optional<store::Presence> presence_;
};

}  // namespace odh::approvals
