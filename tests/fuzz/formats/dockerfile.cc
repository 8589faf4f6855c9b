// Dockerfiles, as the core reviews them and as the engines' plugin rewrites them.
#include "devcontainer/dockerfile.h"
#include "devcontainer/dockerfile_text.h"
#include "devcontainer/dockerfile_variables.h"
#include "engine/build_arguments.h"
#include "review/parts.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using namespace devcontainer;

const Arguments kArguments = {{"A", "one"}, {"http_proxy", "two"}};

void check_dockerfile(std::string_view input) {
  for (const Dialect& dialect : possible_dialects(input)) {
    int line = 0;
    for (const Instruction& instruction : instructions_of(input, dialect)) {
      expect(std::exchange(line, instruction.line) < instruction.line, "lines count up");
      markers_of(instruction);
      for (const std::string& word : instruction.words) {
        unless<UsageError>([&] { return expanded(word, kArguments); });
      }
    }
  }
  for (const char* target : {"", "base"}) {
    unless<UsageError>([&] { return base_image_of(input, kArguments, target, "Dockerfile"); });
  }
  const runtime::HiddenArguments hidden = runtime::hide_arguments(input, kArguments);
  expect(hidden.variables.size() == kArguments.size(), "each value has a carrier");
}

void check_review(std::string_view input) {
  plans::Plan plan;
  plan.layers.emplace_back();
  review::Findings findings(plan);
  const std::string text = std::string(input) + "\n\n";
  const auto changes = unless<UsageError>([&] {
    review::examine_dockerfile(findings, text + "RUN true\nRUN --network=host true\n", {});
    return findings.result().changes;
  });
  expect(!changes || !changes->empty(), "no text hides the step that follows it");
}

const Format kFormats[] = {
    {"devcontainer", 'r', check_review},
    {"devcontainer", 'd', check_dockerfile},
};

}  // namespace
}  // namespace odh::fuzz
