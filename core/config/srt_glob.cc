#include "config/srt_glob.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "policy/pattern.h"

namespace odh::config {
namespace {

class Search {
 public:
  void walk(const std::string& path, policy::Names rest) {
    if (rest.empty()) return found.paths.push_back(path);
    const std::string_view part = rest.front();
    if (part.find_first_of(kGlobCharacters) == std::string_view::npos) {
      return walk(absolute_path(part, path), rest.subspan(1));
    }
    found.searched.push_back(path);
    if (part == "**") walk(path, rest.subspan(1));
    const policy::Pattern pattern("/" + std::string(part));
    for (const FolderEntry& entry : list_folder(path)) {
      if (++seen_ > kMostNames) {
        throw Error(
            "it would take a search of more than 2,000 names before each command. Name the files "
            "or their folder, or start it with **/ to match in the workspace.");
      }
      const std::string_view name = entry.name;
      if (part == "**") {
        if (entry.type == FileType::folder) walk(join_path(path, name), rest);
      } else if ((rest.size() == 1 || entry.type != FileType::file) &&
                 pattern.matches({&name, 1}, true)) {
        walk(join_path(path, name), rest.subspan(1));
      }
    }
  }

  GlobMatches found;

 private:
  static constexpr int kMostNames = 2000;
  int seen_ = 0;
};

}  // namespace

GlobMatches expand_glob(const std::string& glob) {
  const std::size_t cut = glob.rfind('/', glob.find_first_of(kGlobCharacters)) + 1;
  const auto parts = split(std::string_view(glob).substr(cut), '/');
  Search search;
  search.walk(absolute_path(glob.substr(0, cut), "/"), parts);
  for (Strings* paths : {&search.found.paths, &search.found.searched}) {
    std::ranges::sort(*paths);
    paths->erase(std::unique(paths->begin(), paths->end()), paths->end());
  }
  return std::move(search.found);
}

}  // namespace odh::config
