#include "checkouts/away_git.h"

#include <filesystem>

#include "base/memory_file.h"
#include "base/path.h"
#include "base/private_file.h"
#include "checkouts/away_record.h"
#include "checkouts/departure.h"
#include "checkouts/inside_git.h"
#include "checkouts/lending.h"
#include "checkouts/parcel.h"
#include "checkouts/rounds.h"
#include "checkouts/side.h"
#include "checkouts/uncommitted.h"

// Sending and exchanging. away_work.cc has snapshots, and away_unsaved.cc what could be lost.
namespace odh::checkouts {
namespace {

constexpr int kQuickMs = 30'000, kSendingMs = 3'600'000;

/// Runs odh-inside, and returns what it printed.
std::string ask(const RunInside& run, const Strings& argv, int timeout_ms, int in = -1) {
  const Fd out = memory_file("");
  if (const Ending ending = run_bounded(run, argv, in, out.get(), 1 << 12, timeout_ms);
      ending.status != 0) {
    throw Error("in the environment, " + ending.complaint);
  }
  return std::string(trim(read_from_start(out, 1 << 12)));
}

/// The helper's digest of the refs, once it is not `known` or the time is up.
std::string refs_digest(const RunInside& run, const std::string& folder, const std::string& known,
                        int timeout_ms) {
  Strings argv{AwayRecord::read(folder).helper, "await-refs", known, std::to_string(timeout_ms)};
  for (const Loan& loan : Arrangement::read(folder).loans) argv.push_back(loan.inner_git_dir);
  return ask(run, argv, timeout_ms + kQuickMs);
}

Arrangement lend_all(const Checkout& checkout, const std::string& folder,
                     const std::string& workspace, const Environment& env) {
  Arrangement arrangement{.covered = repositories_to_send(checkout.root, env)};
  for (const std::string& root : arrangement.covered) {
    const resolve::Repository repository = usable_repository(root, env);
    Loan loan = loan_of(repository, folder, checkout.id);
    loan.inner_checkout = workspace + root.substr(checkout.root.size());
    loan.inner_git_dir = loan.inner_checkout + "/.git";
    std::error_code ignored;
    std::filesystem::remove_all(loan.folder, ignored);
    lend(loan, repository, "");
    arrangement.loans.push_back(std::move(loan));
  }
  return arrangement;
}

}  // namespace

AwayGit::AwayGit(Checkout checkout, std::string store, Environment env)
    : checkout_(std::move(checkout)),
      store_(std::move(store)),
      folder_(git_folder(store_)),
      env_(std::move(env)) {}

void AwayGit::check() const {
  repositories_to_send(checkout_.root, env_);
}

std::string AwayGit::send(const RunInside& run, const std::string& helper,
                          const std::string& workspace) const {
  make_folders(folder_);
  const LockFile lock = locked(folder_);
  const bool is_filled = ask(run, {helper, "settle", workspace}, kSendingMs) == "filled";
  AwayRecord record = is_filled ? AwayRecord::read(folder_) : AwayRecord{};
  record.helper = helper;
  record.verdict = kNotLookedAt;
  if (is_filled && !Arrangement::read(folder_).loans.empty()) {
    record.write(folder_);
    return {};
  }

  // All is on record before the workspace can be filled, since the answer may be lost.
  const Arrangement arrangement = lend_all(checkout_, folder_, workspace, env_);
  if (is_filled) {
    // It is of an earlier environment, so there is no telling where the two sides last agreed.
    for (const Loan& loan : arrangement.loans) Ledger{{}, loan.host().head()}.write(loan);
  }
  record.write(folder_);
  write_record(folder_ + "/arrangement", wire::encode(arrangement));
  if (is_filled) return {};

  const Loan& top = arrangement.loans.front();
  const TemporaryFolder work(top.folder);
  const std::string files = work.path() + "/files";
  for (const Loan& loan : arrangement.loans)
    assemble(loan, files + loan.checkout.substr(checkout_.root.size()), work.path(), env_);
  const Fd parcel = create_private_file(work.path() + "/parcel", IfExists::fail);
  if (!parcel) throw_errno("cannot write in " + work.path());
  write_parcel(files, parcel.get());
  rewind_file(parcel.get());
  ask(run, {helper, "fill", workspace}, kSendingMs, parcel.get());

  Workbench bench(checkout_.root, work.path(), env_);
  const std::string commit = Side(top.inside()).commit();
  if (!has_uncommitted_work(bench, commit.empty() ? top.empty_tree() : commit)) return {};
  return "Your uncommitted changes stay on this machine. Commit them, and they follow.";
}

bool AwayGit::has_news() const {
  return mirror().has_news();
}

bool AwayGit::wait_for_news(const RunInside& run, int timeout_ms) const {
  if (Arrangement::read(folder_).loans.empty()) throw Error(std::string(kNothingSent));
  const std::string seen = AwayRecord::read(folder_).seen;
  return refs_digest(run, folder_, seen, timeout_ms) != seen;
}

void AwayGit::exchange(const RunInside& run) const {
  if (file_type(folder_) == FileType::missing) return;
  const LockFile lock = locked(folder_);
  exchange_locked(run, false);
}

void AwayGit::exchange_locked(const RunInside& run, bool anyway) const {
  if (Arrangement::read(folder_).loans.empty()) return;
  AwayRecord record = AwayRecord::read(folder_);
  const std::string now = refs_digest(run, folder_, "", 0);
  if (now == record.seen && !has_news() && !anyway) return;
  exchange_loans(folder_, env_, run, Place::away);
  record.seen = now;
  record.write(folder_);
}

Notices AwayGit::notices() const {
  return mirror().notices();
}

void AwayGit::release() const {
  mirror().release();
}

}  // namespace odh::checkouts
