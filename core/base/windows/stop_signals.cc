#include "base/stop_signals.h"

#include <windows.h>

#include "base/error.h"

namespace odh {
namespace {

HANDLE asked_to_stop() {
  static const HANDLE event = ::CreateEventA(nullptr, TRUE, FALSE, nullptr);
  return event;
}

BOOL WINAPI on_console_event(DWORD kind) {
  ::SetEvent(asked_to_stop());
  // For the other kinds, Windows ends the process when this returns, or else after a few seconds.
  if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) ::Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void hold_stop_signals() {
  if (!asked_to_stop() || !::SetConsoleCtrlHandler(on_console_event, TRUE)) {
    throw Error("cannot listen for Ctrl-C");
  }
}

void wait_for_stop_signal() {
  ::WaitForSingleObject(asked_to_stop(), INFINITE);
}

}  // namespace odh
