#include "environments/host_paths.h"

#include "base/error.h"
#include "base/files.h"

namespace odh::environments {

HostPaths::Place HostPaths::place_of(const std::string& path) {
  const ResolvedPath found = resolve_path(path);
  return {found.real, found.type == FileType::folder ? stamp_of(found.real).inode : 0};
}

HostPaths::HostPaths(const Strings& paths) {
  for (const std::string& path : paths) {
    const Place place = places_[path] = place_of(path);
    places_[place.real] = place;
  }
}

void HostPaths::check() const {
  for (const auto& [path, then] : places_) {
    const Place now = place_of(path);
    if (now.real == then.real && (then.folder == 0 || now.folder == then.folder)) continue;
    throw Error(printable(path) +
                " was replaced during the start, so nothing is left running. Try again, to have it "
                "reviewed as it is now.");
  }
}

}  // namespace odh::environments
