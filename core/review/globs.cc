#include "review/globs.h"

#include <fnmatch.h>

#include "base/files.h"
#include "base/path.h"

namespace odh::review {
namespace {

constexpr std::size_t kPathWork = 32, kBytesInUnit = 8;

std::size_t work_for(const std::string& path) {
  return kPathWork + path.size() / kBytesInUnit;
}

/// Where the "{", the commas and the "}" of the first complete choice are. Empty if there is none.
std::vector<std::size_t> first_choice(const std::string& pattern) {
  std::vector<std::vector<std::size_t>> open;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '{') open.emplace_back();
    if (open.empty() || std::string_view("{,}").find(pattern[at]) == pattern.npos) continue;
    open.back().push_back(at);
    if (pattern[at] != '}') continue;
    if (open.back().size() > 2) return open.back();
    open.pop_back();
  }
  return {};
}

}  // namespace

devcontainer::Budget host_command_budget(std::size_t most, const std::string& limit) {
  return {most, "the commands for the host use too much of the repository to review: more than " +
                    limit + ". Move that work into the container."};
}

Strings Globs::without_braces(const std::string& pattern) {
  Strings pending{pattern}, done;
  while (!pending.empty()) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    const std::vector<std::size_t> marks = first_choice(next);
    if (marks.empty()) done.push_back(next);
    for (std::size_t at = 1; at < marks.size(); ++at) {
      work_.spend(work_for(next));
      pending.push_back(next.substr(0, marks.front()) +
                        next.substr(marks[at - 1] + 1, marks[at] - marks[at - 1] - 1) +
                        next.substr(marks.back() + 1));
    }
  }
  return done;
}

Strings Globs::below(const Strings& folders, const std::string& name) {
  Strings paths;
  const auto add = [&](const std::string& folder, const std::string& entry) {
    work_.spend(work_for(paths.emplace_back(folder + "/" + entry)));
  };
  for (const std::string& folder : folders) {
    if (name.find_first_of("*?[\\") == name.npos) {
      add(folder, name);
      continue;
    }
    std::vector<FolderEntry> entries = list_folder(folder + "/");
    entries.insert(entries.end(), {{".", FileType::folder}, {"..", FileType::folder}});
    work_.spend(entries.size() * (1 + name.size() / kPathWork));
    for (const FolderEntry& entry : entries) {
      if (::fnmatch(name.c_str(), entry.name.c_str(), FNM_PERIOD) == 0) add(folder, entry.name);
    }
  }
  return paths;
}

Strings Globs::matches_of(const std::string& pattern, const std::string& folder) {
  Strings matches{anchored(pattern, folder)};
  if (pattern.find_first_of("*?[{") == pattern.npos) return matches;
  for (const std::string& choice : without_braces(pattern)) {
    Strings paths{is_absolute(choice) ? "" : folder};
    for (const std::string_view name : split(choice, '/')) paths = below(paths, std::string(name));
    for (const std::string& path : paths) {
      if (file_type(choice.ends_with('/') ? path + "/" : path) == FileType::missing) continue;
      matches.push_back(path.empty() ? "/" : path);
    }
  }
  return matches;
}

}  // namespace odh::review
