#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// The syntax of a Dockerfile.
namespace odh::devcontainer {

struct Instruction {
  std::string name;  ///< In lower case.
  Strings words;     ///< With their quotes and variables.
  int line = 0;
};

/// With continued lines joined, and without comments and the bodies of here-documents.
std::vector<Instruction> instructions_of(std::string_view dockerfile);

/// Removes a word's quotes and replaces its variables. One in a form that is unknown here stays.
std::string expanded(std::string_view word, const std::map<std::string, std::string>& variables);

}  // namespace odh::devcontainer
