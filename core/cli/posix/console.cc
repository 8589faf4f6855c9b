#include "cli/console.h"

namespace odh::cli {

// A terminal's encoding is the user's choice.
void use_utf8_console() {}

}  // namespace odh::cli
