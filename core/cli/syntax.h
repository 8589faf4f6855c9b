#pragma once

#include "cli/program.h"

// What follows from the commands' definitions, for the parser, the man page and the completions.
namespace odh::cli {

/// The command's own options, and then those that it shares with others.
std::vector<Option> options_of(const Command& command);

/// Such as "odh exec [OPTIONS] [DIR] -- PROGRAM [ARGUMENT...]".
std::string usage_of(const Program& program, const Command& command);

/// The visible commands right below `parent`, which is "" for the program, named by their last
/// word.
Commands commands_below(const Program& program, const std::string& parent);

/// The index of the first argument that is not --config or its value.
std::size_t command_at(const Strings& arguments);

}  // namespace odh::cli
