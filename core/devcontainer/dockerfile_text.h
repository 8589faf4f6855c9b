#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// The syntax of a Dockerfile.
namespace odh::devcontainer {

/// The points on which builders disagree.
struct Dialect {
  char escape = '\\';
  bool has_here_documents = true;
  bool doubled_escape_continues = true;
};
Dialect usual_dialect(std::string_view dockerfile);
/// Each way in which some builder may read it.
std::vector<Dialect> possible_dialects(std::string_view dockerfile);

struct Instruction {
  std::string name;  ///< In lower case.
  Strings words;     ///< With their quotes and variables.
  int line = 0;
};

/// With continued lines joined, and without comments and the bodies of here-documents.
std::vector<Instruction> instructions_of(std::string_view dockerfile, const Dialect& dialect);

/// The value of a line such as "# syntax=VALUE"; "" if it is not that directive.
std::string directive(std::string_view line, std::string_view name);

struct Marker {
  std::string text;       ///< Without its quotes.
  bool indented = false;  ///< Tabs may come before it.
};
/// The lines that end an instruction's here-documents.
std::vector<Marker> markers_of(const Instruction& instruction);

}  // namespace odh::devcontainer
