#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "approvals/request.h"
#include "store/database.h"

namespace odh::approvals {

/// A request as one of the tables holds it. Each has the columns that `kColumns` names.
struct Record {
  static constexpr std::string_view kColumns = "id, kind, project, fingerprint, changes, at";
  static constexpr int kNextColumn = 6;

  std::int64_t id = 0;
  Request request;
  std::int64_t at = 0;

  static Record from(const store::Row& row);
  Json::Object fields() const;
};

struct LoggedDecision : Record {
  Decision decision;
};

/// What people have approved for good, and the log of decisions. Thread-safe.
class Ledger {
 public:
  static constexpr std::int64_t kMaxDecisions = 5000;
  static constexpr std::size_t kMaxLoggedChanges = 20;

  explicit Ledger(store::Database& database) : database_(database) {}

  bool is_approved(const Request& request);
  /// Call it inside a synced transaction.
  void add_approval(const Request& request);
  /// False if there is no such approval.
  bool revoke(std::int64_t id);
  std::vector<Record> approvals();
  /// Of all the project's approvals of that kind.
  Changes approved_changes(std::string_view kind, const std::string& project);

  void log(const Request& request, const Decision& decision);
  /// Newest first.
  std::vector<LoggedDecision> decisions(std::int64_t limit);

 private:
  store::Database& database_;
};

}  // namespace odh::approvals
