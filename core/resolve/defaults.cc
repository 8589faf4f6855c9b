#include "resolve/defaults.h"

#include "config/config.h"

namespace odh::resolve {

const Defaults& defaults() {
  const auto list = [](const char* key) { return config::default_policy().at(key).as_strings(); };
  static const Defaults all{list("system"),
                            list("root_only"),
                            list("temp"),
                            list("toolchains"),
                            list("toolchain_variables"),
                            list("caches"),
                            list("credentials"),
                            list("home_private"),
                            list("home_start_up"),
                            list("workspace_secrets"),
                            list("dependency_folders"),
                            list("agent_names"),
                            list("root_names")};
  return all;
}

}  // namespace odh::resolve
