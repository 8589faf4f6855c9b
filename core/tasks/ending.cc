#include <future>

#include "checkouts/worktrees.h"
#include "environments/work.h"
#include "tasks/orders.h"
#include "tasks/turns.h"
#include "tasks/visit.h"
#include "tasks/workplace.h"

namespace odh::tasks {
namespace {

using environments::Context;

void order_stop(Variant& variant) {
  // One that has failed keeps its reason.
  const bool failed = variant.step == "failed";
  variant.send_to(failed ? "failed" : "stopped", failed ? variant.failure : "");
  variant.must_stop = true;
}

void side_by_side(const Task& task, const std::function<void(std::int64_t number)>& work) {
  std::vector<std::future<void>> all;
  all.reserve(task.variants.size());
  for (const Variant& it : task.variants)
    all.push_back(std::async(std::launch::async, work, it.number));
  for (std::future<void>& one : all) one.get();
}

/// Returns the branch that has its work, since the agent may have made one of its own.
std::string commit_winner(const Context& context, const Task& task, const Variant& winner) {
  auto site = site_of(context, winner);
  if (winner.is_starting() || winner.conversation.empty() || !site) {
    throw Error("variant " + std::to_string(winner.number) + " has no work to pick" +
                (winner.is_starting() ? " yet. It is still starting." : "."));
  }
  // This fails for a node that is out of reach, whose last snapshot may lack some of the work.
  const auto container = site->record.made ? site->inspect() : std::nullopt;
  if (container && container->state == "running" && winner.activity != "done") {
    try {
      visit_agent(*site, [&](const hosted::Client& client) { client.abort(winner.conversation); });
    } catch (const Error& error) {
      site->say(std::string("Its agent could not be interrupted: ") + error.what());
    }
  }
  const std::string& prompt = task.prompt;
  environments::commit_work(*site,
                            prompt == task.title() ? prompt : task.title() + "\n\n" + prompt);
  std::string branch = checkouts::branch_of(site->checkout, site->env);
  if (!branch.empty()) return branch;
  throw Error("the variant's work is on no branch. Run `git switch -c NAME` in " +
              printable(winner.path) + ", and pick it again.");
}

}  // namespace

Task pick(const Context& context, std::int64_t id, std::int64_t number) {
  Board board(context.database);
  board.get(id);
  const LockFile turn = take_turn(context.locations, id, 0, context.progress.stop);
  Task task = board.get(id);
  const Variant& winner = task.variant(number);
  if (task.state == "dismissed") throw Error("the task has been dismissed");
  if (task.state == "picked" && task.picked != number) {
    throw Error("variant " + std::to_string(task.picked) +
                " has been picked already. The others' work is still in their worktrees.");
  }
  const std::string branch = commit_winner(context, task, winner);
  task = board.change(id, [&](Task& now) {
    now.variant(number).branch = branch;
    if (std::exchange(now.state, "picked") == "picked") return;
    now.picked = number;
    for (Variant& it : now.variants) it.number == number ? it.send_to("picked") : order_stop(it);
  });
  side_by_side(task, [&](std::int64_t each) { stop_variant(context, id, each); });
  return board.get(id);
}

Task dismiss(const Context& context, std::int64_t id, bool force) {
  Board board(context.database);
  board.get(id);
  const LockFile turn = take_turn(context.locations, id, 0, context.progress.stop);
  const Task task = board.change(id, [](Task& now) {
    now.state = "dismissed";
    for (Variant& it : now.variants) {
      order_stop(it);
      if (it.number == now.picked) it.step = "picked";
    }
  });
  side_by_side(task, [&](std::int64_t each) {
    const bool forced = force && each != task.picked;
    if (stop_variant(context, id, each) || forced) remove_variant(context, task, each, forced);
  });
  board.prune();
  return board.get(id);
}

}  // namespace odh::tasks
