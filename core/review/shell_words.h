#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// Enough of a shell's grammar to tell which files a script names.
namespace odh::review {

struct SimpleCommand {
  Strings words;  ///< Without quotes or leading keywords. Variables stay as they are.
  Strings assignments;
  Strings inputs;   ///< What follows "<".
  Strings outputs;  ///< What follows ">".

  bool operator==(const SimpleCommand&) const = default;
};
std::vector<SimpleCommand> commands_in(std::string_view script);

/// The scripts in a word's $(...) and backquotes.
Strings substitutions_in(std::string_view word);

/// The word with `value` for each $NAME and ${NAME}.
std::string with_variable(std::string_view word, const std::string& name, const std::string& value);

/// Globs for the paths that a word may stand for. A variable at its start could be any folder, so
/// what follows is relative. Another becomes "*".
Strings patterns_for(const std::string& word);

}  // namespace odh::review
