#include "resolve/program_rules.h"

#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "base/path.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

std::set<std::string> program_folders(RuleList& list, const Inputs& inputs) {
  const std::string path = inputs.env.get("PATH") +
                           ":/usr/local/bin:/usr/local/sbin:/usr/bin:/usr/sbin:/bin:/sbin:/snap/bin"
                           ":~/.local/bin:~/bin:~/.cargo/bin:~/go/bin";
  std::set<std::string> folders;
  for (const std::string_view folder : split(path, ':')) folders.insert(list.resolve(folder).real);
  return folders;
}

Strings other_names(const std::string& program, std::set<std::string> folders) {
  struct stat wanted{};
  if (::stat(program.c_str(), &wanted) < 0 || wanted.st_nlink < 2) return {};
  folders.emplace(parent_of(program));
  Strings found;
  for (const std::string& folder : folders) {
    for (const FolderEntry& entry : list_folder(folder)) {
      if (entry.type != FileType::file) continue;
      std::string path = join_path(folder, entry.name);
      const FileStamp stamp = stamp_of(path);
      if (stamp.inode == wanted.st_ino && stamp.device == wanted.st_dev) {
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
  for (const config::Entry& entry : inputs.settings.deny_binaries) names.push_back(entry.value);
  const auto filter = [&] {
    return index::Filter{[names](std::span<const std::string_view> path, FileType type) {
      return index::Choice{type != FileType::folder && contains(names, path.back()),
                           path.size() < kDeepest && !contains(passed_over, path.back())};
    }};
  };
  roots.insert(roots.end(), {"/opt", "/usr/local", "/usr/libexec"});
  for (const std::string& root : roots) {
    const ResolvedPath folder = list.resolve(root);
    if (folder.type != FileType::folder || root.ends_with("/bin")) continue;
    const index::Snapshot entries =
        indexes.get(folder.real, "programs/" + join(names, "/"), filter)->current();
    for (const index::Found& entry : *entries) {
      if (!entry.unlistable && ::access(entry.path.c_str(), X_OK) == 0) found.push_back(entry.path);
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
    Strings places = {entry.value};
    if (!entry.value.starts_with('/')) {
      list.rules.programs.push_back({entry.value, why});
      places.clear();
      for (const std::string& folder : folders) places.push_back(join_path(folder, entry.value));
      for (const std::string& copy : copies) {
        if (name_of(copy) == entry.value) places.push_back(copy);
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
