#include <algorithm>

#include "base/memory_file.h"
#include "checkouts/away_git.h"
#include "checkouts/away_record.h"
#include "checkouts/away_repository.h"
#include "checkouts/intake.h"
#include "checkouts/keeping.h"
#include "checkouts/lending.h"
#include "checkouts/rounds.h"
#include "checkouts/uncommitted.h"

namespace odh::checkouts {
namespace {

/// Sets $head, and $commit to a commit of all work, with the message on stdin. As on the host, a
/// nested repository is left out.
constexpr const char* kCommitAll = R"sh(set -e
export GIT_INDEX_FILE="$GIT_DIR/index-odh-$$"
trap 'rm -f "$GIT_DIR/index-odh-$$"*' EXIT
if test -f "$GIT_DIR/index"; then cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"; fi
git="git -c core.safecrlf=false -c core.hooksPath=/dev/null"
$git add -u </dev/null
$git ls-files -z --others --exclude-standard >"$GIT_INDEX_FILE-new"
$git update-index -z --add --replace --stdin <"$GIT_INDEX_FILE-new" 2>"$GIT_INDEX_FILE-said" ||
  { grep -v '^Ignoring path' "$GIT_INDEX_FILE-said" >&2; exit 1; }
tree=$($git write-tree)
head=$(git rev-parse -q --verify HEAD) || :
commit=$head
git config user.name >/dev/null || git="$git -c user.name=odh"
git config user.email >/dev/null || git="$git -c user.email=odh@localhost"
if test -z "$head" || test "$tree" != "$(git rev-parse "$head^{tree}")"; then
  commit=$($git commit-tree $tree ${head:+-p $head})
fi
echo $commit $head
)sh";

Loan top_loan(const std::string& folder) {
  const Arrangement arrangement = Arrangement::read(folder);
  if (arrangement.loans.empty()) throw Error(std::string(kNothingSent));
  return arrangement.loans.front();
}

/// The new commit, and HEAD before it.
std::pair<std::string, std::string> commit_all(const Loan& loan, const RunInside& run,
                                               const std::string& script,
                                               const std::string& message) {
  const std::string said =
      InsideGit(loan, run).output(script, memory_file(std::string(trim(message)) + "\n").get());
  const auto ids = split(trim(said), ' ');
  if (ids.empty() || !is_object_id(ids.front()) || !is_object_id(ids.back()))
    throw Error("the environment's git made no commit of its work. Check it with odh exec.");
  return {std::string(ids.front()), std::string(ids.size() > 1 ? ids.back() : "")};
}

}  // namespace

std::string AwayGit::snapshot(const RunInside& run) const {
  const Loan loan = top_loan(folder_);
  const LockFile lock = locked(folder_);
  exchange_locked(run, false);
  const std::string dates = "export GIT_AUTHOR_DATE='@1 +0000' GIT_COMMITTER_DATE='@1 +0000'\n";
  const auto [id, head] = commit_all(loan, run, dates + kCommitAll, "Uncommitted work");
  AwayRecord record = AwayRecord::read(folder_);
  Side host(loan.host());
  if (id != record.snapshot) {
    HostGit git(loan, env_);
    Refs refused;
    take_in({{"HEAD", id}}, AwayRepository(loan, env_, run).known_of(host), loan, git,
            InsideGit(loan, run), refused);
    if (refused.contains(id))
      throw Error("the environment's work could not be fetched: " + refused[id] + ".");
  }
  pin_snapshot(host, loan, id);
  record.snapshot = id;
  record.head = head;
  record.write(folder_);
  return id;
}

std::string AwayGit::last_snapshot() const {
  const std::vector<Loan> loans = Arrangement::read(folder_).loans;
  const Loan loan =
      loans.empty() ? loan_of(usable_repository(checkout_.root, env_), folder_, "") : loans.front();
  const Side host(loan.host());
  const AwayRecord record = AwayRecord::read(folder_);
  if (!loans.empty()) {
    const std::string head = Side(loan.inside()).commit();
    const auto has_it = [&](const auto& ref) { return ref.second == head; };
    const bool is_newer = record.snapshot.empty() || head != record.head;
    if (is_newer && std::ranges::any_of(host.refs, has_it)) return head;
  }
  return record.snapshot.empty() ? host.commit() : record.snapshot;
}

std::string AwayGit::commit(const RunInside& run, const std::string& message) const {
  const std::string work = snapshot(run);
  const Loan loan = top_loan(folder_);
  const LockFile lock = locked(folder_);
  Workbench bench(checkout_.root, loan.folder, env_);
  refuse_filtered(bench, env_, AwayRecord::read(folder_).head, work);
  if (const std::string operation = AwayRepository(loan, env_, run).read().operation;
      !operation.empty()) {
    throw Error(operation + " is in progress in the environment. Finish or abort it.");
  }
  const std::string id = commit_all(loan, run, std::string(kCommitAll) + R"sh(
GIT_INDEX_FILE="$GIT_DIR/index" git read-tree --reset $tree
$git update-ref -m 'odh: commit' HEAD $commit "$head")sh",
                                    message)
                             .first;
  exchange_locked(run, true);
  if (std::string home = Side(loan.host()).commit();
      home == id || (!home.empty() && HostGit(loan, env_).is_ancestor(id, home))) {
    return home;
  }
  std::string why = "the environment's work is committed, but is not in your checkout.";
  for (const Notice& notice : notices()) why += " " + notice.text;
  throw Error(why);
}

}  // namespace odh::checkouts
