#include "base/error.h"
#include "base/path.h"
#include "checkouts/exchange.h"
#include "checkouts/staging.h"

// Where the files are shared, a commit or a switch on one side has already changed them for both.
// The other side's HEAD and index follow, and no file is touched. Away, the files follow too.
namespace odh::checkouts {
namespace {

std::string named(const std::string& head) {
  return printable(is_object_id(head) ? head.substr(0, 8) : short_name(head));
}

}  // namespace

/// The environment starts with what the user had staged. Once the user has moved on, that must not
/// turn up in its next commit.
void Exchange::drop_stale_staging() try {
  const auto is_as_lent = [&](const Side& side) {
    return staging_of(side.dir.own(), loan_.id_size()).digest == ledger_.first_index;
  };
  if (ledger_.first_index.empty() || is_as_lent(host_)) return;
  const std::string commit = inside_.commit();
  if (work_.empty() && inside_.operation.empty() && is_as_lent(inside_))
    inside_git_.reset_index(commit.empty() ? loan_.empty_tree() : commit);
  ledger_.first_index.clear();
} catch (const Error&) {
  failed_ = true;
}

/// The commit at which the user has detached HEAD, if any.
std::string Exchange::users_head() const {
  if (!is_object_id(host_.head)) return {};
  return ledger_.users.contains("HEAD") ? value_of(ledger_.users, "HEAD") : host_.head;
}

std::string Exchange::why_not_follow(const Side& to, const Side& from) {
  const std::string& head = from.head;
  if (to.in_use.contains(head)) return "it is checked out in another worktree";
  if (is_object_id(head) ? &to == &host_ && waiting_.contains("HEAD")
                         : value_of(to.refs, head) != from.commit()) {
    return "it is not the same on both sides";
  }
  if (&to != &host_) return {};
  if (from.commit().empty() && (!to.commit().empty() || is_misleading(head, to.refs)))
    return "it has no commit yet";
  if (users_head().empty()) return {};
  Strings tips{from.commit()};
  for (const auto& [name, id] : host_.refs) {
    if (is_lent(name)) tips.push_back(id);
  }
  return git_.reaches(tips, users_head()) ? "" : "you have commits that are on no branch";
}

void Exchange::move_head(Side& to, const Side& from, const Refs& moves, bool follows) {
  const bool homeward = &to == &host_;
  const std::string branch = to.head, before = to.commit(), tip = value_of(moves, branch);
  const auto stay = [&](const std::string& why) {
    if (homeward && is_object_id(from.head)) held_["HEAD"] = why;
    notices_.push_back("You are on " + named(host_.head) + ", and the environment on " +
                       named(inside_.head) + ". " + (homeward ? "Your checkout" : "It") +
                       " did not follow: " + why + ".");
    follows = false;
  };
  // A rebase moves HEAD about, and ends on a branch.
  follows = follows && from.operation.empty();
  try {
    if (const std::string why = follows ? why_not_follow(to, from) : ""; !why.empty()) stay(why);
    if (!follows && tip.empty()) return;
    if (!to.operation.empty() || to.in_use.contains(branch)) {
      const std::string why = to.operation.empty() ? "it is checked out in another worktree"
                                                   : to.operation + " is in progress";
      if (follows) stay(why);
      return hold(to, branch, why);
    }
    const std::string after = follows ? from.commit() : tip, users = users_head();
    const auto move_refs = [&] {
      to.dir.set_head(branch, follows ? from.head : branch, [&] {
        if (!tip.empty()) move(to, branch, tip);
        if (follows && to.forward) to.forward("HEAD", branch, from.head);
      });
    };
    const auto tree = [&](const std::string& id) { return id.empty() ? loan_.empty_tree() : id; };
    if (!homeward && follows && work_.contains("HEAD")) {
      if (waiting_.contains("HEAD")) return stay("its commits are on no branch");
      set_aside("HEAD", before, "The environment had commits on no branch when you switched.");
    }
    if (before != after && homeward) {
      move_host_index(tree(before), tree(after), move_refs);
    } else {
      // In this order, a commit made inside meanwhile cannot undo the user's.
      if (before != after && away_) away_->move_files(tree(before), tree(after));
      if (before != after && !away_) inside_git_.move_index(tree(before), tree(after));
      move_refs();
    }
    if (!after.empty()) to.dir.log("HEAD", before, after);
    if (!follows) return;
    ledger_.head = to.head = from.head;
    ledger_.users.erase("HEAD");
    if (homeward && is_object_id(to.head)) ledger_.users["HEAD"] = users;
    to.changed = true;
  } catch (const Error& error) {
    failed_ = true;
    if (!tip.empty()) hold(to, branch, error.what());
    if (follows) return stay(error.what());
    if (!homeward)
      notices_.push_back(
          "Your commits did not reach the environment: " + std::string(error.what()) + ".");
  }
}

/// git status runs git in each submodule of the index, which obeys the config that it finds there.
void Exchange::refuse_new_submodules(const Refs& added) const {
  for (const auto& [path, mode] : added) {
    if (mode != "160000" || contains(covered_, join_path(loan_.checkout, path))) continue;
    throw Error("it adds the submodule " + printable(path) +
                ", whose settings your git would obey. Check them, then take it from odh's ref");
  }
}

void Exchange::move_host_index(const std::string& from, const std::string& to,
                               const std::function<void()>& move_refs) {
  const Refs added = git_.additions(from, to);
  refuse_new_submodules(added);
  const Folder& folder = host_.dir.own();
  const FileStamp copied = folder.stamp("index");
  Fd index = git_.moved_index(from, to, added);
  if (!index) throw Error("you have staged other changes to its files. Commit or unstage them");
  if (away_) index = away_->move_host_files(from, to);
  Folder::Lock lock(folder, "index");
  if (folder.stamp("index") != copied) throw Error("your git was using the index");
  lock.fill(index.get());
  move_refs();
  lock.commit();
}

}  // namespace odh::checkouts
