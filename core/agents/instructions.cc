#include "agents/instructions.h"

#include <algorithm>
#include <span>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "policy/instructions.h"
#include "policy/pattern.h"

namespace odh::agents {
namespace {

/// Errs towards finding too many.
void add_matches(Strings& found, const std::string& at, std::span<const std::string_view> rest,
                 std::int64_t deadline) {
  if (rest.empty()) {
    if (file_type(at) != FileType::missing) found.push_back(at);
    return;
  }
  if (steady_ms() > deadline) {
    throw Error(
        "a pattern under \"instructions\" in OpenCode's config has too much to search, at " +
        printable(at) + ". Start it at a narrower folder.");
  }
  const std::string_view next = rest.front();
  if (next.find_first_of("*?[{(") == std::string_view::npos) {
    return add_matches(found, join_path(at, next), rest.subspan(1), deadline);
  }
  const bool any_depth = next == "**";
  if (any_depth) add_matches(found, at, rest.subspan(1), deadline);
  const policy::Pattern pattern(
      next.find_first_of("{(!") == std::string_view::npos ? std::string(next) : "*");
  for (const FolderEntry& entry : list_folder(at)) {
    const std::string_view name = entry.name;
    if (entry.type == FileType::file && rest.size() > 1 && rest[1] != "**") continue;
    if (any_depth && entry.type == FileType::folder) {
      add_matches(found, join_path(at, name), rest, deadline);
    } else if (any_depth || pattern.matches({&name, 1}, false)) {
      add_matches(found, join_path(at, name), rest.subspan(1), deadline);
    }
  }
}

Strings matches_in(const Document& document, const std::string& home, const Strings& folders) {
  const Json* globs = document.json.find("instructions");
  Strings found;
  if (globs == nullptr || !globs->is_array()) return found;
  constexpr int kPatienceMs = 20'000;
  const std::int64_t deadline = steady_ms() + kPatienceMs;
  for (const Json& item : globs->as_array()) {
    if (!item.is_string() || item.as_string().find("://") != std::string::npos) continue;
    std::string glob = with_slashes(item.as_string());
    if (glob.starts_with("~/")) glob = home + glob.substr(1);
    const std::string root(root_of(glob));
    for (const std::string& start : root.empty() ? folders : Strings{root}) {
      add_matches(found, start, split(std::string_view(glob).substr(root.size()), '/'), deadline);
    }
  }
  return found;
}

}  // namespace

Strings linked_instructions(const std::string& folder) {
  Strings links;
  for (const std::string& above : folders_down_to(folder)) {
    for (const std::string_view name : policy::kInstructionNames) {
      const std::string path = join_path(above, name);
      if (file_type(path) == FileType::link) links.push_back(path);
    }
  }
  return links;
}

Strings configured_instructions(const OpenCodeConfig& files, const std::string& home,
                                const std::string& directory, const std::string& workspace) {
  const auto inside = [&](const std::string& path) { return is_within(path, workspace); };
  Strings folders = folders_down_to(directory), found;
  std::erase_if(folders, [&](auto& folder) { return folder != directory && !inside(folder); });
  for (const Document& document : files.user) {
    for (std::string& path : matches_in(document, home, folders)) {
      if (std::ranges::any_of(resolve_path(path).links, inside)) found.push_back(std::move(path));
    }
  }
  for (const Document& document : files.project) {
    for (const Strings& paths :
         {matches_in(document, home, folders), included_files(document, home)}) {
      found.insert(found.end(), paths.begin(), paths.end());
    }
  }
  return found;
}

}  // namespace odh::agents
