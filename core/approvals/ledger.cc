#include "approvals/ledger.h"

#include <optional>

#include "base/clock.h"
#include "store/decode.h"

namespace odh::approvals {

using store::Row;
using Verdict = Decision::Verdict;

Record Record::from(const Row& row) {
  return {row.integer(0),
          {row.text(1), row.text(2), row.text(3), store::decode(row.text(4), changes_from)},
          row.integer(5)};
}

Json::Object Record::fields() const {
  return {{"id", id},
          {"kind", request.kind},
          {"project", request.project},
          {"fingerprint", request.fingerprint},
          {"changes", to_json(request.changes)},
          {"at", at}};
}

bool Ledger::is_approved(const Request& request) {
  bool found = false;
  database_.query("SELECT 1 FROM approvals WHERE fingerprint = ?", {request.fingerprint},
                  [&](const Row&) { found = true; });
  return found;
}

void Ledger::add_approval(const Request& request) {
  database_.execute(
      "INSERT OR IGNORE INTO approvals (kind, project, fingerprint, changes, at) VALUES (?, ?, ?, "
      "?, ?)",
      {request.kind, request.project, request.fingerprint, to_json(request.changes).dump(),
       unix_time_ms()});
}

bool Ledger::revoke(std::int64_t id) {
  std::optional<Record> revoked;
  database_.transaction(
      [&] {
        database_.query(
            "DELETE FROM approvals WHERE id = ? RETURNING " + std::string(Record::kColumns), {id},
            [&](const Row& row) { revoked = Record::from(row); });
        if (revoked)
          log(revoked->request, {Verdict::deny, "user", "the user revoked its approval"});
      },
      store::Durability::synced);
  return revoked.has_value();
}

std::vector<Record> Ledger::approvals() {
  std::vector<Record> records;
  database_.query("SELECT " + std::string(Record::kColumns) + " FROM approvals ORDER BY id", {},
                  [&](const Row& row) { records.push_back(Record::from(row)); });
  return records;
}

Changes Ledger::approved_changes(std::string_view kind, const std::string& project) {
  Changes all;
  database_.query("SELECT changes FROM approvals WHERE project = ? AND kind = ?", {project, kind},
                  [&](const Row& row) {
                    for (Change& change : store::decode(row.text(0), changes_from))
                      all.push_back(std::move(change));
                  });
  return all;
}

void Ledger::log(const Request& request, const Decision& decision) {
  const auto first = request.changes.begin();
  const Changes kept(first, first + std::min(request.changes.size(), kMaxLoggedChanges));
  const std::int64_t id = database_.insert(
      "INSERT INTO decisions (kind, project, fingerprint, changes, at, allowed, decided_by, reason)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {request.kind, request.project, request.fingerprint, to_json(kept).dump(), unix_time_ms(),
       std::int64_t{decision.allowed()}, decision.by, decision.reason});
  if (id > kMaxDecisions)
    database_.execute("DELETE FROM decisions WHERE id <= ?", {id - kMaxDecisions});
}

std::vector<LoggedDecision> Ledger::decisions(std::int64_t limit) {
  std::vector<LoggedDecision> logged;
  database_.query(
      "SELECT " + std::string(Record::kColumns) +
          ", allowed, decided_by, reason FROM decisions ORDER BY id DESC LIMIT ?",
      {limit}, [&](const Row& row) {
        constexpr int kAt = Record::kNextColumn;
        const Verdict verdict = row.integer(kAt) ? Verdict::allow : Verdict::deny;
        logged.push_back({Record::from(row), {verdict, row.text(kAt + 1), row.text(kAt + 2)}});
      });
  return logged;
}

}  // namespace odh::approvals
