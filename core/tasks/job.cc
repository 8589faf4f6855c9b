#include "tasks/job.h"

namespace odh::tasks {

void Job::note(const std::function<void(Variant&)>& edit) {
  task = board.change(task.id, [&](Task& now) {
    if (now.variant(number).order != variant().order) throw Error("cancelled");
    edit(now.variant(number));
  });
}

void Job::go_to(const std::string& step, const std::string& because) {
  note([&](Variant& it) { it.go_to(step, because); });
}

environments::Context Job::context() const {
  environments::Context now = plain_context();
  now.progress.stop = stop;
  return now;
}

std::optional<environments::Site> site_of(const environments::Context& context,
                                          const Variant& variant) {
  const auto record = context.registry().find(variant.environment);
  if (!record) return std::nullopt;
  return std::make_optional<environments::Site>(context, *record);
}

}  // namespace odh::tasks
