#include "tasks/runner.h"

#include <algorithm>

#include "base/pause.h"
#include "environments/gate.h"
#include "nodes/load.h"
#include "store/doorbell.h"
#include "tasks/container_start.h"
#include "tasks/conversation.h"
#include "tasks/turns.h"
#include "tasks/workplace.h"

namespace odh::tasks {
namespace {

constexpr int kRetryMs = 2000, kLongestPauseMs = 60'000;

bool has_work(const Task& task, const Variant& variant) {
  return variant.must_stop || contains({"queued", "running"}, variant.step) ||
         (variant.step == "stopped" && task.state == "open");
}

}  // namespace

struct Runner::Worker {
  std::int64_t task = 0, number = 0, order = 0;
  std::atomic<bool> ended = false;
  bool failed = false;
  std::jthread thread;
};

void fail_interrupted(const environments::Context& context) {
  Board board(context.database);
  for (const Task& task : board.all()) {
    for (const Variant& variant : task.variants) {
      if (!variant.is_starting()) continue;
      const std::string doing = variant.step == "approval" ? "waited for approval" : "was starting";
      try {
        withdraw_question(context, variant);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the user can still answer it.
      }
      board.change(task.id, [&](Task& now) {
        Variant& it = now.variant(variant.number);
        if (it.is_starting()) it.send_to("failed", "odh was stopped while it " + doing);
      });
    }
  }
}

Runner::Runner(Means means) : means_(std::move(means)), charge_(take_charge(means_.locations)) {
  fail_interrupted(means_.context());
  open_for_orders(charge_);
  thread_ = std::jthread(
      [this, doorbell = store::Doorbell(means_.database)](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          try {
            look_around();
            doorbell.wait(stop);
          } catch (const std::exception&) {
            seen_ = 0;
            pause_for(kRetryMs, stop);
          }
        }
        for (Worker& worker : workers_) worker.thread.request_stop();
      });
}

Runner::~Runner() = default;

void Runner::look_around() {
  workers_.remove_if([this](const Worker& it) {
    if (!it.ended) return false;
    if (it.failed) seen_ = 0;
    return true;
  });
  for (const Task& task : Board(means_.database).changed_since(seen_)) {
    means_.events.publish("task", [&] { return to_json(task); });
    for (const Variant& variant : task.variants) assign(task, variant);
  }
}

void Runner::assign(const Task& task, const Variant& variant) {
  bool assigned = false;
  for (Worker& worker : workers_) {
    if (worker.task != task.id || worker.number != variant.number) continue;
    assigned |= worker.order == variant.order;
    if (worker.order != variant.order) worker.thread.request_stop();
  }
  if (assigned || !has_work(task, variant)) return;
  Worker& worker = workers_.emplace_back();
  std::tie(worker.task, worker.number, worker.order) =
      std::tie(task.id, variant.number, variant.order);
  worker.thread = std::jthread([this, &worker, task](const std::stop_token& stop) {
    Job job{Board(means_.database), task, worker.number, means_.context, stop};
    try {
      work(job);
    } catch (const std::exception&) {
      // Unless it was cancelled, the database or the config was of no use.
      worker.failed = pause_for(kRetryMs, stop);
    }
    worker.ended = true;
    store::ring(means_.database);
  });
}

void Runner::work(Job& job) {
  if (job.variant().must_stop) return finish_stop(job);
  ContainerStart container(job);
  if (job.variant().step == "queued") {
    const LockFile turn = take_turn(means_.locations, job.task.id, job.number, job.stop);
    try {
      place(job);
      job.go_to("worktree");
      provide_worktree(job);
      job.go_to("container");
      container.run();
      job.go_to("agent");
      begin_conversation(job, means_.agents, means_.origin(job.variant().environment));
    } catch (const std::exception& error) {
      if (job.stop.stop_requested()) throw;
      return job.go_to("failed", error.what());
    }
  }
  follow_conversation(job, means_.agents, means_.origin(job.variant().environment));
}

void Runner::place(Job& job) {
  if (job.variant().node != "auto") return;
  const std::lock_guard one_at_a_time(placing_);
  std::map<std::string, int> placed;
  for (const Task& task : job.board.all()) {
    for (const Variant& it : task.variants) {
      if (it.is_starting() && it.node != "auto") ++placed[it.node.empty() ? "local" : it.node];
    }
  }
  const environments::Context context = job.context();
  const std::string node = nodes::least_loaded(context.database, context.locations, context.plugins,
                                               *context.config, context.env, placed);
  job.note([&](Variant& it) { it.node = node == "local" ? "" : node; });
}

/// Whoever gave the order tries it first, but may be killed, or find the node out of reach.
void Runner::finish_stop(const Job& job) const {
  for (int pause_ms = kRetryMs;; pause_ms = std::min(2 * pause_ms, kLongestPauseMs)) {
    pause(pause_ms, job.stop);
    if (stop_variant(job.context(), job.task.id, job.number)) return;
  }
}

}  // namespace odh::tasks
