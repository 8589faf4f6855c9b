#pragma once

#include "tasks/orders.h"

namespace odh::cli {

/// Tells of each change until every variant has ended or needs the user. Returns the task as it is
/// then.
tasks::Task await_task(const environments::Context& context, tasks::Task task);

}  // namespace odh::cli
