#include "checkouts/away_git.h"
#include "checkouts/away_record.h"
#include "checkouts/away_repository.h"
#include "checkouts/rounds.h"

namespace odh::checkouts {
namespace {

/// Prints a commit of each submodule that was set up there and has some that no remote has. Those
/// that odh sent are not under "modules".
constexpr const char* kUnpushed = R"sh(set -e
look() {
  for d in "$1"/*; do
    if test -f "$d/HEAD"; then
      GIT_DIR="$d" git rev-list -n1 --all --not --remotes --tags
      look "$d/modules"
    elif test -d "$d"; then
      look "$d"
    fi
  done
}
look "$GIT_DIR/modules")sh";

/// The work that no exchange brings home, in a sentence; "" if there is none.
std::string work_that_stays(const InsideGit& git) {
  const std::string status = git.output(
      "exec git --no-optional-locks status --porcelain -unormal --ignore-submodules=none");
  if (const auto lines = split(status, '\n'); !lines.empty()) {
    const std::string_view path = lines[0].substr(std::min<std::size_t>(3, lines[0].size()), 200);
    return "The environment has uncommitted changes: " + printable(path) +
           (lines.size() > 1 ? " and " + std::to_string(lines.size() - 1) + " more." : ".");
  }
  if (git.output(kUnpushed).empty()) return {};
  return "The environment has unpushed commits in a submodule that was set up inside.";
}

}  // namespace

std::string AwayGit::unsaved(const RunInside& run) const try {
  const std::vector<Loan> loans = Arrangement::read(folder_).loans;
  if (loans.empty()) return {};
  const LockFile lock = locked(folder_);
  exchange_locked(run, true);
  std::string stays;
  for (const Loan& loan : loans) {
    // Unlike the exchange, this throws if the mirror cannot be brought up to date.
    AwayRepository(loan, env_, run).read();
    if (stays.empty()) stays = work_that_stays(InsideGit(loan, run));
  }
  return std::string(trim(mirror().unsaved() + " " + stays));
} catch (const Error& error) {
  std::string why = error.what();
  if (why.ends_with('.')) why.pop_back();
  return "odh cannot tell whether the environment has work that is not on the host: " + why + ".";
}

void AwayGit::before_stop(const RunInside& run) const {
  if (Arrangement::read(folder_).loans.empty()) return;
  try {
    snapshot(run);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the work stays, and counts as unsaved.
  }
  const std::string verdict = unsaved(run);
  const LockFile lock = locked(folder_);
  AwayRecord record = AwayRecord::read(folder_);
  record.verdict = verdict;
  record.write(folder_);
}

std::string AwayGit::unsaved() const {
  const std::string verdict = AwayRecord::read(folder_).verdict;
  return verdict.empty() ? mirror().unsaved() : verdict;
}

}  // namespace odh::checkouts
