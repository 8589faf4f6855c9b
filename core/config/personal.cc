#include "config/personal.h"

#include <algorithm>

#include "base/files.h"

namespace odh::config {
namespace {

template <class List>
void add_new(List& list, const List& more) {
  for (const auto& item : more) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
  }
}

bool is_written(const Config& config, const std::string& key) {
  return std::ranges::count(config.settings, key, &Setting::key) > 0;
}

}  // namespace

Personal personal_for(const Config& config, const std::string& project) {
  Personal all = config.personal;
  for (const auto& [name, own] : config.projects) {
    if (resolve_path(own.path).real != project) continue;
    all.path = project;
    for (const auto& feature : own.features) {
      std::erase_if(all.features, [&](const auto& it) { return it.first == feature.first; });
      all.features.push_back(feature);
    }
    all.mounts.insert(all.mounts.end(), own.mounts.begin(), own.mounts.end());
    all.setup.insert(all.setup.end(), own.setup.begin(), own.setup.end());
    add_new(all.provider_keys, own.provider_keys);
    add_new(all.host_ports, own.host_ports);
    const bool has_dotfiles = is_written(config, "project." + name + ".dotfiles");
    if (has_dotfiles) all.dotfiles = own.dotfiles;
    if (has_dotfiles || is_written(config, "project." + name + ".dotfiles_install")) {
      all.dotfiles_install = own.dotfiles_install;
    }
  }
  return all;
}

}  // namespace odh::config
