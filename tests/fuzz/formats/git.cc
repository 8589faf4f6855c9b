// git's config, packed refs and rebase scripts.
#include <algorithm>

#include "checkouts/refs.h"
#include "checkouts/settings.h"
#include "policy/git_settings.h"
#include "target.h"

namespace odh::fuzz {
namespace {

void check_config(std::string_view input) {
  const auto settings = policy::parse_git_config(input);
  if (!settings) return;
  constexpr std::string_view kGitDir = "/w/.git/modules/m";
  const auto harmless = [&](const auto& it) { return policy::is_harmless(it, kGitDir); };
  expect(!policy::unsafe_git_change(input, input, kGitDir), "no change is a safe change");
  expect(!policy::unsafe_git_change("", input, kGitDir) == std::ranges::all_of(*settings, harmless),
         "a new config is safe if all of its settings are");

  const std::string shared = checkouts::shared_settings(*settings);
  const auto again = policy::parse_git_config(shared);
  expect(again && std::ranges::all_of(*again, harmless), "what is shared runs nothing");
  expect(checkouts::shared_settings(*again) == shared, "what is shared reads back");
}

void check_refs(std::string_view input) {
  const checkouts::Refs refs = checkouts::parse_refs(input);
  expect(checkouts::parse_refs(checkouts::format_refs(refs)) == refs, "refs read back");
  for (const auto& [name, id] : refs) checkouts::is_misleading(name, refs);
  expect(!policy::unsafe_script_change("git-rebase-todo", input, input), "old steps may stay");
}

const Format kFormats[] = {
    {"git", 'c', check_config},
    {"git", 'r', check_refs},
};

}  // namespace
}  // namespace odh::fuzz
