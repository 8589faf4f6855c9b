#include "tasks/workplace.h"

#include "base/files.h"
#include "environments/gate.h"
#include "environments/stop.h"
#include "tasks/turns.h"
#include "worktrees/worktrees.h"

namespace odh::tasks {
namespace {

using environments::Context;

constexpr std::string_view kNotStopped = "it is still to be stopped: ", kKept = "it was kept: ";

/// The agent may have left its branch, and another worktree may have that now.
const std::string& worktree_of(const Variant& variant) {
  return variant.path.empty() ? variant.branch : variant.path;
}

}  // namespace

void provide_worktree(Job& job) {
  const Context context = job.context();
  const Task& task = job.task;
  std::optional<worktrees::Worktree> worktree =
      worktrees::find(context, task.project, worktree_of(job.variant()));
  if (!worktree || worktree->is_missing)
    worktree = worktrees::add(context, task.project, job.variant().branch, task.base);
  job.note([&](Variant& it) {
    it.path = worktree->path;
    it.folder = worktree->folder;
  });
  if (resolve_path(worktree->folder).real != worktree->folder)
    throw Error(printable(worktree->folder) + " leads through a link. Make it a folder again.");
  if (plans::find_config(worktree->folder, task.config_name).empty()) {
    throw Error(
        "the commit that it starts from has no devcontainer config. Commit one, and start a new "
        "task.");
  }
  const checkouts::Checkout checkout = checkouts::checkout_at(worktree->folder, context.env);
  job.note([&](Variant& it) { it.environment = checkout.id; });
  context.registry().add(checkout);
}

void withdraw_question(const Context& context, const Variant& variant) {
  const auto record = context.registry().find(variant.environment);
  if (!record || record->blocked_on.empty()) return;
  environments::Site site(context, *record);
  site.take_turn();
  stop_waiting(site);
}

bool stop_variant(const Context& context, std::int64_t task, std::int64_t number) {
  Board board(context.database);
  const LockFile turn = take_turn(context.locations, task, number, context.progress.stop);
  const Variant variant = board.get(task).variant(number);
  if (!variant.must_stop) return true;
  std::string failure;
  try {
    withdraw_question(context, variant);
    if (auto site = site_of(context, variant)) environments::stop(*site);
  } catch (const Error& error) {
    if (context.progress.stop.stop_requested()) throw;
    failure = std::string(kNotStopped) + error.what();
  }
  board.change(task, [&](Task& now) {
    Variant& it = now.variant(number);
    it.must_stop = !failure.empty();
    if (it.must_stop || it.failure.starts_with(kNotStopped)) it.failure = failure;
  });
  return failure.empty();
}

void remove_variant(const Context& context, const Task& task, std::int64_t number, bool force) {
  if (task.variant(number).removed) return;
  Board board(context.database);
  const std::string& name = worktree_of(task.variant(number));
  const auto note = [&](const std::function<void(Variant&)>& edit) {
    board.change(task.id, [&](Task& now) { edit(now.variant(number)); });
  };
  try {
    const std::string unsaved = force ? "" : worktrees::unsaved(context, task.project, name);
    if (!unsaved.empty())
      return note([&](Variant& it) { it.failure = std::string(kKept) + unsaved; });
    worktrees::remove(context, task.project, name, force);
  } catch (const Error& error) {
    if (context.progress.stop.stop_requested()) throw;
    return note([&](Variant& it) { it.failure = std::string(kKept) + error.what(); });
  }
  note([](Variant& it) {
    it.removed = true;
    it.path = it.folder = it.environment = it.conversation = it.page = "";
    if (std::exchange(it.must_stop, false) || it.failure.starts_with(kKept)) it.failure.clear();
  });
}

}  // namespace odh::tasks
