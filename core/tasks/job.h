#pragma once

#include "environments/site.h"
#include "tasks/board.h"

namespace odh::tasks {

/// The work on one order to one variant. For one thread.
struct Job {
  /// Edits the variant in the database. Throws Error if it has a later order by now.
  void note(const std::function<void(Variant&)>& edit);
  void go_to(const std::string& step, const std::string& because = "");

  const Variant& variant() const { return task.variant(number); }
  /// With the config of now, and cancelled with this job.
  environments::Context context() const;

  Board board;
  Task task;
  const std::int64_t number;
  const std::function<environments::Context()> plain_context;
  const std::stop_token stop;
};

/// Nothing if it has no environment, or no longer.
std::optional<environments::Site> site_of(const environments::Context& context,
                                          const Variant& variant);

}  // namespace odh::tasks
