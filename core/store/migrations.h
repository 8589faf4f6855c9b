#pragma once

#include "store/connection.h"

namespace odh::store {

/// Brings the schema up to date. Throws, having changed nothing, if a newer odh wrote it.
void migrate(Connection& connection);

}  // namespace odh::store
