#include <algorithm>

#include "base/files.h"
#include "base/path.h"
#include "plans/plan.h"

namespace odh::plans {

std::string find_config(const std::string& folder, const std::string& chosen) {
  const auto exists = [](const std::string& path) { return file_type(path) != FileType::missing; };
  const std::string top = join_path(folder, ".devcontainer");
  const auto named = [&](const std::string& name) {
    return top + "/" + name + "/devcontainer.json";
  };
  if (chosen.empty()) {
    for (std::string path : {top + "/devcontainer.json", top + ".json"}) {
      if (exists(path)) return path;
    }
  }
  Strings names;
  for (const FolderEntry& entry : list_folder(top)) {
    if (exists(named(entry.name))) names.push_back(entry.name);
  }
  std::ranges::sort(names);
  if (contains(names, chosen)) return named(chosen);
  if (chosen.empty() && names.size() < 2) return names.empty() ? "" : named(names[0]);
  const std::string problem =
      chosen.empty() ? top + " has several configs." : "there is no " + named(chosen) + ".";
  throw UsageError(
      printable(problem + (names.empty() ? "" : " Choose one with --name: " + join(names, ", "))));
}

}  // namespace odh::plans
