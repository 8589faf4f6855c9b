#pragma once

namespace odh::cli {

/// Has the console show this program's output as UTF-8, until the program exits.
void use_utf8_console();

}  // namespace odh::cli
