#pragma once

#include "cli/program.h"

namespace odh::cli {

/// What a shell may put for the last of `words`, which follow the program's name. The first line
/// is "files", "folders", "programs" or "words". Each further one is a word, a tab and its help.
std::string completions(const Program& program, const Strings& words);

}  // namespace odh::cli
