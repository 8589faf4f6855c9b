#pragma once

#include "review/findings.h"
#include "review/globs.h"

namespace odh::review {

/// What all of a plan's host commands may take to review, together.
struct ScriptBudgets {
  devcontainer::Budget files = host_command_budget(500, "500 files");
  devcontainer::Budget bytes = host_command_budget(4 << 20, "4 MiB of scripts");
  devcontainer::Budget steps = host_command_budget(300'000, "300,000 words and paths");
  Globs globs;
};

/// Adds each editable file that a host command names, and those that these name in turn. It would
/// rather add one too many.
void add_scripts(Findings& findings, const Findings::Command& command, ScriptBudgets& budgets);

}  // namespace odh::review
