#include "plugin_host/isolation.h"

#include <io.h>
#include <windows.h>

#include <csignal>

namespace odh::plugin_host {
namespace {

void end_as_if_by(int signal) {
  ::TerminateProcess(::GetCurrentProcess(), 128 + signal);
}

LONG WINAPI on_crash(EXCEPTION_POINTERS* /*details*/) {
  end_as_if_by(SIGSEGV);
  return EXCEPTION_EXECUTE_HANDLER;
}

void CALLBACK on_timeout(void* /*context*/, BOOLEAN /*fired*/) {
  end_as_if_by(SIGTERM);
}

}  // namespace

Fd become_expendable(unsigned seconds) {
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  ::SetUnhandledExceptionFilter(on_crash);
  for (const int signal : {SIGABRT, SIGSEGV}) std::signal(signal, end_as_if_by);
  HANDLE timer = nullptr;
  ::CreateTimerQueueTimer(&timer, nullptr, on_timeout, nullptr, seconds * 1000, 0, 0);
  Fd report = Fd::copy_of(1);
  ::_dup2(2, 1);
  return report;
}

}  // namespace odh::plugin_host
