// devcontainer.json, labels, features and lockfiles; mounts; `docker run`'s arguments; and the
// names in a feature's archive.
#include <algorithm>

#include "base/path.h"
#include "devcontainer/documents.h"
#include "devcontainer/merge.h"
#include "devcontainer/mounts.h"
#include "devcontainer/names.h"
#include "devcontainer/shapes.h"
#include "features/lockfile.h"
#include "features/tree.h"
#include "plans/flags.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using namespace devcontainer;

const Variables kVariables{Environment(Strings{"A=x,type=bind"}), "/w", "/c", "id"};

void check_documents(std::string_view input) {
  unless<UsageError>([&] {
    const Json config = parse_config(input, "config");
    ignored_settings(config, "config");
    build_paths_of(config);
    const Json merged = merge({mergeable_settings(config)}, kVariables.replace(config));
    check_texts(merged, "config");
    return true;
  });
  unless<UsageError>([&] { return merge(parse_label(input, "label"), Json::Object{}); });
  unless<UsageError>([&] {
    return merge({settings_of_feature(parse_feature(input, "feature"))}, Json::Object{});
  });
  unless<UsageError>([&] { return features::parse_lockfile(input, "lockfile"); });
}

void check_mount(std::string_view input) {
  const Json written = std::string(input);
  const auto mount = unless<UsageError>([&] { return checked_mount(written, kVariables); });
  if (!mount) return;
  const Mount before = parse_mount(written);
  expect(mount->type == before.type && mount->options.size() == before.options.size(),
         "a variable adds no field");
  expect(mount->target.starts_with('/') && !has_control_character(mount->source + mount->target),
         "a mount has plain paths");
}

void check_flags(std::string_view input) {
  const Strings words = lines_of(input);
  std::vector<compose::Text> texts;
  std::ranges::transform(words, std::back_inserter(texts), compose::Text::plain);
  for (const bool for_build : {false, true}) {
    const auto parsed = unless<UsageError>([&] { return plans::parse_flags(texts, for_build); });
    if (!parsed) continue;
    for (const plans::Flag& flag : parsed->flags) {
      expect(!flag.has_value || words.at(flag.word).ends_with(flag.value.real),
             "a value is the end of its word");
    }
  }
}

/// Each pair of lines is a link and its target.
void check_entries(std::string_view input) {
  features::Tree tree;
  while (!input.empty()) {
    const std::string path = take_line(input), target = take_line(input);
    if (!unless([&] { return tree.add(path, features::Tree::Kind::link, target), true; })) return;
    const std::string link = absolute_path(path, "/top/feature");
    expect(is_within(link, "/top/feature") &&
               is_within(absolute_path(target, std::string(parent_of(link))), "/top/feature"),
           "a link stays in its feature");
  }
}

const Format kFormats[] = {
    {"devcontainer", 'e', check_entries},
    {"devcontainer", 'j', check_documents},
    {"devcontainer", 'm', check_mount},
    {"devcontainer", 'f', check_flags},
};

}  // namespace
}  // namespace odh::fuzz
