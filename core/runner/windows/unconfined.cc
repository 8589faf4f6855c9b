#include "runner/unconfined.h"

#include "shim/windows/command.h"

namespace odh::runner {

// The command shares the console, so Ctrl-C needs no passing on.
int run_unconfined(const protocol::Request& request, std::int64_t wall_ms,
                   const Signals& /*signals*/) {
  const auto made = shim::make_command({request.argv, request.env, {0, 1, 2}}, request.cwd, 0);
  if (const int* failure = std::get_if<int>(&made)) return *failure;
  Child& command = *std::get<0>(made);
  const Job job(Job::Ends::never);
  command.resume_in(job);
  if (const auto status = command.wait(wall_ms == 0 ? -1 : wall_ms)) return *status;
  job.end(kKilled);
  return protocol::kTimedOut;
}

}  // namespace odh::runner
