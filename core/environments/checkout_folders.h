#pragma once

#include "environments/site.h"

namespace odh::environments {

/// Every checkout that odh knows, in any of which an agent may have written.
Strings checkout_folders(const Site& site);

}  // namespace odh::environments
