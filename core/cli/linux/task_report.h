#pragma once

#include "tasks/task.h"

// Tasks for a terminal.
namespace odh::cli {

/// A variant's step or activity, in a word or two.
std::string status_of(const tasks::Variant& variant);

void print_tasks(const std::vector<tasks::Task>& all);
/// With the commands for whatever needs the user.
void print_task(const tasks::Task& task);

}  // namespace odh::cli
