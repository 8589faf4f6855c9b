#include "setup/processes.h"

#include <sys/wait.h>

#include "base/exec.h"

namespace odh::setup {
namespace {

volatile std::sig_atomic_t running_group = 0;

/// Ctrl-C does not reach another session.
void end_with_group(int signal) {
  if (running_group != 0) ::kill(-running_group, SIGKILL);
  ::signal(signal, SIG_DFL);
  ::raise(signal);
}

}  // namespace

Background::Background(SpawnOptions options) {
  options.new_session = true;
  process_ = spawn(options);
  running_group = process_;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) ::signal(signal, end_with_group);
}

Background::~Background() {
  constexpr int kGraceMs = 2000;
  ::kill(-process_, SIGTERM);
  wait_readable(watch_exit(process_).get(), kGraceMs);
  ::kill(-process_, SIGKILL);
  running_group = 0;
  ::waitpid(process_, nullptr, 0);
}

}  // namespace odh::setup
