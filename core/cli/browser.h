#pragma once

#include "access/secrets.h"
#include "base/environment.h"

namespace odh::cli {

/// Opens the dashboard in the user's browser without waiting for it, or says on stderr why not.
void open_in_browser(const access::Secrets& secrets, const Environment& env);

/// The part of that which differs by system. Throws Error.
void launch_browser(const std::string& link, const Environment& env);

}  // namespace odh::cli
