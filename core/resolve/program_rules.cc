#include "resolve/program_rules.h"

#include <sys/stat.h>

#include <set>

#include "base/path.h"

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

}  // namespace

void add_program_rules(RuleList& list, const Inputs& inputs) {
  if (inputs.settings.deny_binaries.empty()) return;
  const std::set<std::string> folders = program_folders(list, inputs);
  for (const config::Entry& entry : inputs.settings.deny_binaries) {
    const auto why =
        list.reason("sandbox.deny_binaries \"" + entry.value + "\" (" + entry.origin + ")",
                    "Run it outside the sandbox, or remove that entry from the config.");
    Strings places = {entry.value};
    if (!entry.value.starts_with('/')) {
      list.rules.programs.push_back({entry.value, why});
      places.clear();
      for (const std::string& folder : folders) places.push_back(join_path(folder, entry.value));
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
