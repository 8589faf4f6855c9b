#include "runner/signals.h"

#include <csignal>

#include "base/windows/handles.h"

namespace odh::runner {
namespace {

HANDLE bell = nullptr;

/// A console that closes ends the runner as usual, and its job ends the command.
BOOL WINAPI on_key(DWORD event) {
  DWORD written = 0;
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) &&
         ::WriteFile(bell, "!", 1, &written, nullptr);
}

}  // namespace

Signals::Signals() {
  Pipe pipe = make_pipe();
  fd_ = std::move(pipe.read);
  bell = handle_of(pipe.write.release());  // The handler may run at any time from now on.
  if (!::SetConsoleCtrlHandler(on_key, TRUE)) throw_last_error("cannot catch Ctrl-C");
}

Signals::Caught Signals::take() const {
  read_some(fd(), 1);
  return {SIGINT, true, true};
}

// The caller's shell got the key too, and decides for itself.
void end_if_interrupted(int /*status*/) {}

Terminal::Terminal() = default;
Terminal::~Terminal() = default;

}  // namespace odh::runner
