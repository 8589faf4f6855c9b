#include "cli/linux/task_wait.h"

#include <algorithm>
#include <map>

#include "cli/linux/task_report.h"
#include "tasks/turns.h"

namespace odh::cli {

using tasks::Board;
using tasks::Variant;

tasks::Task await_task(const environments::Context& context, tasks::Task task) {
  constexpr int kLookMs = 100;
  const auto any = [&](const auto& is_so) { return std::ranges::any_of(task.variants, is_so); };
  std::map<std::int64_t, std::string> told;
  while (any([](const Variant& it) {
    return (it.is_starting() && it.step != "approval") ||
           contains({"working", "unreachable"}, it.activity);
  })) {
    tasks::pause(kLookMs, context.progress.stop);
    if (!tasks::is_served(context.locations))
      throw Error("odh's server has stopped. See: odh task show " + std::to_string(task.id));
    task = Board(context.database).get(task.id);
    for (const Variant& it : task.variants) {
      if (std::exchange(told[it.number], status_of(it)) != status_of(it))
        context.progress.say("Variant " + std::to_string(it.number) + ": " + status_of(it) + "\n");
    }
  }
  return task;
}

}  // namespace odh::cli
