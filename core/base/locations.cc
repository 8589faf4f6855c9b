#include "base/locations.h"

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"

namespace odh {

Locations Locations::from(const Environment& env) {
  if (env.home().empty()) {
    throw Error("HOME is not an absolute path, so odh cannot find its files. Set HOME.");
  }
  const std::string home = absolute_path(env.home(), "/", env.system());
  const auto folder = [&](std::string_view variable, std::string_view fallback) {
    const std::string value = env.path(variable);
    return join_path(absolute_path(value.empty() ? fallback : value, home, env.system()),
                     "opendevhub");
  };
  return {home, folder("XDG_CONFIG_HOME", ".config"), folder("XDG_STATE_HOME", ".local/state"),
          folder("XDG_DATA_HOME", ".local/share"), folder("XDG_CACHE_HOME", ".cache")};
}

const Install& Install::current() {
  static const Install install = [] {
    const std::string program = own_program();
    std::string_view folder = parent_of(program);
    if (folder.ends_with("/libexec/odh/shell")) folder = parent_of(folder);
    if (folder.ends_with("/libexec/odh")) folder = parent_of(folder);
    return Install{std::string(parent_of(folder))};
  }();
  return install;
}

}  // namespace odh
