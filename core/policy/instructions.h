#pragma once

#include <string>
#include <string_view>

#include "policy/file_rules.h"

// Agents read these files by themselves, outside the sandbox, and show them to their model.
namespace odh::policy {

inline constexpr std::string_view kInstructionNames[] = {"AGENTS.md", "CLAUDE.md", "CONTEXT.md"};

/// Whether an agent in `workspace` could read a link at `path` as instructions.
bool holds_instructions(std::string_view path, std::string_view workspace);

/// Whether a link with this text leads to more instructions, beside it or above it. No chain of
/// such links can end anywhere else, whatever is moved later.
bool leads_to_instructions(std::string_view link_text);

const Reason& agents_follow_it();

}  // namespace odh::policy
