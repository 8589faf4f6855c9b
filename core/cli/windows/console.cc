#include "cli/console.h"

#include <windows.h>

#include <cstdio>
#include <cstdlib>

namespace odh::cli {

void use_utf8_console() {
  static const UINT before = ::GetConsoleOutputCP();
  if (before == 0 || before == CP_UTF8 || !::SetConsoleOutputCP(CP_UTF8)) return;
  std::atexit([] {
    std::fflush(nullptr);
    ::SetConsoleOutputCP(before);
  });
}

}  // namespace odh::cli
