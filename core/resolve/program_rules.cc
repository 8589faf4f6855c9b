#include "resolve/program_rules.h"

#include <set>

#include "base/path.h"
#include "base/spelling.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

std::set<std::string> program_folders(RuleList& list, const Inputs& inputs) {
  std::set<std::string> folders;
  for (const Strings& some :
       {path_list(inputs.env.get("PATH")), also_moved(defaults().program_folders, inputs.env)}) {
    for (const std::string& folder : some) folders.insert(list.resolve(folder).real);
  }
  return folders;
}

/// The files that typing `path` could start.
Strings with_endings(const std::string& path) {
  if (kSystem != System::windows) return {path};
  const std::string stem = join_path(parent_of(path), program_key(name_of(path)));
  Strings paths = {stem};
  for (const std::string_view ending : kProgramEndings) paths.push_back(stem + std::string(ending));
  return paths;
}

Strings other_names(const std::string& program, std::set<std::string> folders) {
  if (link_count(program) < 2) return {};
  const FileStamp wanted = stamp_of(program);
  folders.emplace(parent_of(program));
  Strings found;
  for (const std::string& folder : folders) {
    for (const FolderEntry& entry : list_folder(folder)) {
      if (entry.type != FileType::file) continue;
      std::string path = join_path(folder, entry.name);
      const FileStamp stamp = stamp_of(path);
      if (stamp.inode == wanted.inode && stamp.device == wanted.device) {
        found.push_back(std::move(path));
      }
    }
  }
  return found;
}

/// Version managers and vendors keep the real programs off the PATH, a few folders deep.
Strings installed_copies(RuleList& list, const Inputs& inputs, index::IndexPool& indexes) {
  constexpr std::size_t kDeepest = 6;
  static const Strings passed_over = {"doc", "include",      "lib",   "lib64",
                                      "man", "node_modules", "share", "site-packages",
                                      "src", "test",         ".git"};
  Strings names, found, roots = defaults().toolchains;
  for (const config::Entry& entry : inputs.settings.deny_binaries)
    names.push_back(program_key(entry.value));
  const auto filter = [&] {
    return index::Filter{[names](std::span<const std::string_view> path, FileType type) {
      return index::Choice{type != FileType::folder && contains(names, program_key(path.back())),
                           path.size() < kDeepest && !contains(passed_over, path.back())};
    }};
  };
  roots.insert(roots.end(), defaults().program_trees.begin(), defaults().program_trees.end());
  for (const std::string& root : roots) {
    const ResolvedPath folder = list.resolve(root);
    if (folder.type != FileType::folder || root.ends_with("/bin")) continue;
    const index::Snapshot entries =
        indexes.get(folder.real, "programs/" + join(names, "/"), filter)->current();
    for (const index::Found& entry : *entries) {
      if (!entry.unlistable && is_executable(entry.path)) found.push_back(entry.path);
    }
  }
  return found;
}

}  // namespace

void add_program_rules(RuleList& list, const Inputs& inputs, index::IndexPool& indexes) {
  if (inputs.settings.deny_binaries.empty()) return;
  const std::set<std::string> folders = program_folders(list, inputs);
  const Strings copies = installed_copies(list, inputs, indexes);
  for (const config::Entry& entry : inputs.settings.deny_binaries) {
    const auto why =
        list.reason("sandbox.deny_binaries \"" + entry.value + "\" (" + entry.origin + ")",
                    "Run it outside the sandbox, or remove that entry from the config.");
    Strings places = with_endings(entry.value);
    if (!is_absolute(entry.value)) {
      list.rules.programs.push_back({entry.value, why});
      places.clear();
      for (const std::string& folder : folders) {
        for (std::string& path : with_endings(join_path(folder, entry.value)))
          places.push_back(std::move(path));
      }
      for (const std::string& copy : copies) {
        if (program_key(name_of(copy)) == program_key(entry.value)) places.push_back(copy);
      }
    }
    for (const std::string& place : places) {
      const ResolvedPath program = list.resolve(place);
      if (program.type != FileType::file) continue;
      list.deny(place, policy::Effect::deny_read, why, true);
      for (const std::string& other : other_names(program.real, folders)) {
        list.deny(other, policy::Effect::deny_read, why, true);
      }
    }
  }
}

}  // namespace odh::resolve
