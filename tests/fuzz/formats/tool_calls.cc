// The paths in an agent's patches and prompts.
#include "agents/tool_call.h"
#include "target.h"

namespace odh::fuzz {
namespace {

void check_paths(std::string_view input) {
  const std::string text(input);
  Strings in_patch = agents::paths_in_patch(text);
  in_patch.emplace_back("last");
  expect(agents::paths_in_patch(text + "\n*** Add File: last") == in_patch,
         "nothing hides the next file of a patch");
  if (const auto mentioned = unless([&] { return agents::paths_mentioned_in(text + " @last"); })) {
    expect(mentioned->back() == "last", "nothing hides the next file of a prompt");
  }
}

const Format kFormats[] = {
    {"words", 'p', check_paths},
};

}  // namespace
}  // namespace odh::fuzz
