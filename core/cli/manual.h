#pragma once

#include "cli/program.h"

namespace odh::cli {

/// The sections OPTIONS and COMMANDS of the program's man page, in roff.
std::string manual_sections(const Program& program);

}  // namespace odh::cli
