#include "approvals/questions.h"

#include <set>

#include "base/clock.h"
#include "store/writers.h"

namespace odh::approvals {
namespace {

using store::Row;

Decision decision_for(const std::string& choice) {
  using enum Decision::Verdict;
  if (choice == "once") return {allow, "user", "the user allowed it once", true};
  if (choice == "always") return {allow, "user", "the user approved it for this project", true};
  if (choice == "deny") return {deny, "user", "the user denied it", true};
  throw UsageError("the answer must be once, always or deny");
}

}  // namespace

const store::Presence& Questions::presence() {
  std::call_once(announced_, [this] { presence_.emplace(store::writers_file(database_.path())); });
  return *presence_;
}

std::int64_t Questions::insert(const Request& request, std::int64_t wait_ms, store::Value asker) {
  const std::int64_t now = unix_time_ms();
  // Left by dead processes. The margin lets a live one collect an answer given at the last moment.
  database_.execute("DELETE FROM questions WHERE expires_at < ?", {now - 60'000});
  return database_.insert(
      "INSERT INTO questions (kind, project, fingerprint, changes, at, expires_at, asker)"
      " VALUES (?, ?, ?, ?, ?, ?, ?)",
      {request.kind, request.project, request.fingerprint, to_json(request.changes).dump(), now,
       now + wait_ms, asker});
}

std::int64_t Questions::open(const Request& request, int wait_ms) {
  return insert(request, wait_ms, presence().id());
}

bool Questions::is_answered(std::int64_t id) {
  bool open = false;
  database_.query("SELECT 1 FROM questions WHERE id = ? AND answer = ''", {id},
                  [&](const Row&) { open = true; });
  return !open;
}

std::optional<Decision> Questions::close(std::int64_t id) {
  std::string choice;
  database_.query("DELETE FROM questions WHERE id = ? RETURNING answer", {id},
                  [&](const Row& row) { choice = row.text(0); });
  return choice.empty() ? std::nullopt : std::optional(decision_for(choice));
}

void Questions::offer_review(const Request& request) {
  bool offered = false;
  database_.query("SELECT 1 FROM questions WHERE fingerprint = ? AND expires_at > ?",
                  {request.fingerprint, unix_time_ms()}, [&](const Row&) { offered = true; });
  if (offered) return;
  database_.transaction([&] {
    database_.execute(
        "DELETE FROM questions WHERE asker IS NULL AND ((project = ? AND kind = ?) OR id NOT IN"
        " (SELECT id FROM questions WHERE asker IS NULL ORDER BY id DESC LIMIT ?))",
        {request.project, request.kind, kMaxReviews - 1});
    insert(request, kReviewMs, nullptr);
  });
}

void Questions::offer(const Request& request) {
  constexpr std::int64_t kYearMs = 365 * kReviewMs;
  database_.transaction([&] {
    for (const Question& question : waiting()) {
      if (question.request.fingerprint == request.fingerprint) return;
    }
    withdraw(request.fingerprint);
    insert(request, kYearMs, nullptr);
  });
}

void Questions::withdraw(const std::string& fingerprint) {
  database_.execute("DELETE FROM questions WHERE fingerprint = ? AND asker IS NULL", {fingerprint});
}

std::vector<Question> Questions::waiting() {
  std::vector<Question> questions;
  std::set<std::string> listed;
  database_.query(
      "SELECT " + std::string(Record::kColumns) +
          ", expires_at, asker FROM questions WHERE answer = '' AND expires_at > ? ORDER BY id",
      {unix_time_ms()}, [&](const Row& row) {
        constexpr int kAsker = Record::kNextColumn + 1;
        if (!row.is_null(kAsker) && !presence().is_present(row.integer(kAsker))) return;
        const Question question{Record::from(row), row.integer(Record::kNextColumn),
                                !row.is_null(kAsker)};
        if (listed.insert(question.request.fingerprint).second) questions.push_back(question);
      });
  return questions;
}

void Questions::settle(const Request& request, const std::string& choice) {
  database_.execute("UPDATE questions SET answer = ? WHERE fingerprint = ? AND answer = ''",
                    {choice, request.fingerprint});
  if (choice == "always") {
    ledger_.add_approval(request);
    // A denied review stays, so that it is not offered again. This one must be, if it is revoked.
    withdraw(request.fingerprint);
  }
  ledger_.log(request, decision_for(choice));
}

bool Questions::answer(std::int64_t id, const std::string& choice) {
  decision_for(choice);
  bool found = false;
  database_.transaction(
      [&] {
        for (const Question& question : waiting()) {
          if (question.id != id) continue;
          if (choice == "once" && !question.blocking) {
            throw UsageError("no command waits for these settings. Answer always or deny");
          }
          settle(question.request, choice);
          found = true;
        }
      },
      store::Durability::synced);
  return found;
}

void Questions::approve(const Request& request) {
  database_.transaction([&] { settle(request, "always"); }, store::Durability::synced);
}

}  // namespace odh::approvals
