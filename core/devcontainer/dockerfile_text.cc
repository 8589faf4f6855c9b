#include "devcontainer/dockerfile_text.h"

#include "base/error.h"

namespace odh::devcontainer {

std::vector<Dialect> possible_dialects(std::string_view dockerfile) {
  std::string escapes = "\\";
  for (sdk::dockerfile::Lines lines(dockerfile); !lines.ended();) {
    if (directive(lines.next(), "escape") == "`") escapes = "\\`";
  }
  std::vector<Dialect> dialects;
  for (const char escape : escapes) {
    for (const bool documents : {true, false}) {
      for (const bool doubled : {true, false}) dialects.push_back({escape, documents, doubled});
    }
  }
  return dialects;
}

std::vector<Instruction> instructions_of(std::string_view dockerfile, const Dialect& dialect) {
  constexpr std::size_t kMostInstructions = 20'000;
  std::vector<Instruction> instructions;
  for (sdk::dockerfile::Reader reader(dockerfile, dialect); auto instruction = reader.next();) {
    if (instructions.size() == kMostInstructions)
      throw UsageError("a Dockerfile has more than 20,000 steps. Move some into a script.");
    instructions.push_back(std::move(*instruction));
  }
  return instructions;
}

}  // namespace odh::devcontainer
