#pragma once

#include <gmock/gmock.h>

#include "plugin_host/host.h"
#include "scratch.h"

namespace odh::plugin_host::testing {

/// An install with no plugins, and a user's empty home folder.
class Machine : public ::testing::Test {
 protected:
  Machine() {
    const std::string inspector = scratch.write(
        "prefix/libexec/odh/odh-inspect",
        "#!/bin/sh\necho >>" + scratch.path("inspections") + "\nexec '" LIBEXEC "/odh-inspect'\n");
    std::filesystem::permissions(inspector, std::filesystem::perms::owner_all);
  }

  static std::string bytes_of(const std::string& fixture) {
    return read_file(FIXTURES "/" + fixture + ".so", 1 << 24).value();
  }
  std::string drop_in(const std::string& name, const std::string& bytes) const {
    return scratch.write(locations.drop_in_dir().substr(scratch.path().size() + 1) + "/" + name,
                         bytes);
  }
  std::string add(const std::string& fixture) const {
    return drop_in(fixture + ".so", bytes_of(fixture));
  }

  /// The chosen backend's name, or why there is none.
  std::string choice(const Strings& names) {
    try {
      return host.select_sandbox(config, names, env)->name();
    } catch (const Error& error) {
      return error.what();
    }
  }

  std::size_t inspections() const {
    return read_file(scratch.path("inspections"), 1 << 20).value_or("").size();
  }

  odh::testing::Scratch scratch;
  Environment env{{"HOME=" + scratch.path("home")}};
  const Locations locations = Locations::from(env);
  const Install install{scratch.path("prefix")};
  config::Config config;
  Host host{locations, install};
};

}  // namespace odh::plugin_host::testing
