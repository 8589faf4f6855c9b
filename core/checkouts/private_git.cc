#include "checkouts/private_git.h"

#include <algorithm>
#include <future>

#include "base/clock.h"
#include "base/path.h"
#include "base/wire.h"
#include "checkouts/keeping.h"
#include "checkouts/rounds.h"
#include "checkouts/settings.h"
#include "checkouts/survey.h"

namespace odh::checkouts {
namespace {

std::string inner_settings() {
  return join_path(kInside, "settings");
}

/// Those of earlier containers too.
std::vector<Loan> all_loans(const std::string& folder) {
  std::vector<Loan> loans;
  for (const FolderEntry& entry : list_folder(folder)) {
    // The other folders are open to the container.
    if (entry.name.size() != id_of("").size() || entry.name.find('-') != std::string::npos)
      continue;
    const std::string bytes = read_record(join_path(folder, entry.name) + "/loan");
    if (!bytes.empty()) loans.push_back(wire::decode<Loan>(bytes));
  }
  return loans;
}

Strings unsaved_work(const Loan& loan) try {
  const Ledger ledger = Ledger::read(loan);
  std::set<std::string> saved{ledger.head};
  for (const auto& [name, id] : ledger.base) saved.insert(id);
  if (file_type(loan.git_dir) == FileType::folder) {
    for (const auto& [name, id] : loan.host().refs()) saved.insert(id);
  }
  const GitDir inside = loan.inside();
  Strings names;
  for (const auto& [name, id] : work_in(inside, inside.refs(), inside.head())) {
    if (!saved.contains(id)) names.push_back(printable(short_name(name)));
  }
  return names;
} catch (const Error& error) {
  return {"what odh cannot read (" + printable(error.what()) + ")"};
}

}  // namespace

PrivateGit::PrivateGit(Checkout checkout, const std::string& store, Environment env)
    : checkout_(std::move(checkout)), store_(git_folder(store)), env_(std::move(env)) {}

runtimes::Variables PrivateGit::variables() {
  return {{"GIT_CONFIG_SYSTEM", inner_settings() + "/system"}};
}

Mounts PrivateGit::prepare(const Mounts& binds) const {
  make_folders(store_);
  const LockFile lock = locked(store_);
  Folder(store_, true).make("settings");
  auto settings = std::async(std::launch::async, [&] {
    const auto repository = repository_at(checkout_.root, env_);
    write_user_settings(Folder(store_ + "/settings", true), inner_settings(), checkout_.root,
                        repository ? repository->git_dir : "/dev/null", env_);
  });
  Mounts mounts = arrange(checkout_, store_, binds, env_);
  mounts.push_back({"bind", store_ + "/settings", inner_settings()});
  settings.get();
  return mounts;
}

bool PrivateGit::has_news() const {
  return std::ranges::any_of(Arrangement::read(store_).loans, [](const Loan& loan) {
    const Outcome last = outcome_of(loan);
    if (last.retry_at_ms != 0 && unix_time_ms() >= last.retry_at_ms) return true;
    return !last.is_failing_inside && (last.state.empty() || last.state != state_of(loan));
  });
}

void PrivateGit::exchange(const RunInside& run) const {
  if (file_type(store_) == FileType::missing) return;
  const LockFile lock = locked(store_);
  exchange_loans(store_, env_, run, Place::shared);
}

Notices PrivateGit::notices() const {
  const Arrangement arrangement = Arrangement::read(store_);
  const auto subject = [&](const std::string& path) {
    const bool is_below = path != checkout_.root && is_within(path, checkout_.root);
    return is_below ? "git in " + printable(relative_to(path, checkout_.root)) : "git";
  };
  Notices notices;
  for (const std::string& text : arrangement.notices) notices.push_back({"git", text});
  for (const Loan& loan : arrangement.loans) {
    for (const std::string& text : outcome_of(loan).notices)
      notices.push_back({subject(loan.checkout), text});
  }
  for (const std::string& path : arrangement.stand_ins) {
    if (list_folder(stand_in_for(path, store_)).empty()) continue;
    notices.push_back(
        {subject(path),
         "This submodule's files and commits are only in the environment. To share it, "
         "run git submodule update --init on the host, then odh rebuild."});
  }
  if (arrangement.shows_root && arrangement.covered.empty() &&
      file_type(checkout_.root + "/.git") != FileType::missing) {
    notices.push_back({"git",
                       "This repository is newer than the container, which can write its hooks and "
                       "config. Check them, then run odh rebuild."});
  }
  return notices;
}

std::string PrivateGit::unsaved() const {
  Strings names;
  for (const Loan& loan : all_loans(store_)) {
    const std::string place =
        loan.checkout == checkout_.root ? "" : " in " + printable(loan.checkout);
    for (const std::string& name : unsaved_work(loan)) names.push_back(name + place);
  }
  for (const FolderEntry& entry : list_folder(store_)) {
    if (entry.name.starts_with("submodule-") &&
        !list_folder(join_path(store_, entry.name)).empty()) {
      names.push_back("a submodule that was set up inside");
      break;
    }
  }
  if (names.empty()) return {};
  if (names.size() > kMostNotices) names.resize(kMostNotices), names.back() = "and more";
  return "The environment has work that is not on the host: " + join(names, ", ") + ".";
}

void PrivateGit::release() const {
  if (file_type(store_) == FileType::missing) return;
  const LockFile lock = locked(store_);
  for (const Loan& loan : all_loans(store_)) {
    if (file_type(loan.git_dir) == FileType::folder) unpin_all(loan);
  }
  // An exchange that was waiting for the lock must not pin them again.
  Folder(store_).remove("arrangement");
}

}  // namespace odh::checkouts
