#include "cli/browser.h"

#include <cstdio>

#include "base/clock.h"
#include "base/error.h"

namespace odh::cli {

void open_in_browser(const access::Secrets& secrets, const Environment& env) try {
  launch_browser(secrets.origin() + "/?ticket=" + secrets.ticket(unix_time_ms()), env);
} catch (const Error& error) {
  std::fprintf(stderr, "odh: cannot start a browser: %s. Open the link yourself.\n", error.what());
}

}  // namespace odh::cli
