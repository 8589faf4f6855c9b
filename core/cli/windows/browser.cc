#include "cli/browser.h"

#include <windows.h>
// This needs the declarations above.
#include <shellapi.h>

#include "base/error.h"

namespace odh::cli {

void launch_browser(const std::string& link, const Environment& /*env*/) {
  SHELLEXECUTEINFOA request{};
  request.cbSize = sizeof request;
  request.fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI;
  request.lpVerb = "open";
  request.lpFile = link.c_str();
  request.nShow = SW_SHOWNORMAL;
  if (!::ShellExecuteExA(&request)) {
    throw Error("Windows did not open the link (error " + std::to_string(::GetLastError()) + ")");
  }
}

}  // namespace odh::cli
