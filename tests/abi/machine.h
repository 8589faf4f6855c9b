#pragma once

#include <gmock/gmock.h>

#include "plugin_host/host.h"
#include "plugin_host/library.h"
#include "scratch.h"

namespace odh::plugin_host::testing {

/// An install with no plugins, and a user's empty home folder.
class Machine : public ::testing::Test {
 protected:
  Machine() {
    make_folders(install.libexec_dir());
    std::filesystem::copy_file(HELPER, inspector_program(install));
  }

  static std::string bytes_of(const std::string& fixture) {
    return read_file(FIXTURES "/" + fixture + kPluginSuffix, 1 << 24).value();
  }
  std::string drop_in(const std::string& name, const std::string& bytes) const {
    return scratch.write(
        locations.drop_in_dir().substr(scratch.path().size() + 1) + "/" + name + kPluginSuffix,
        bytes);
  }
  std::string add(const std::string& fixture) const { return drop_in(fixture, bytes_of(fixture)); }

  /// The chosen backend's name, or why there is none.
  std::string choice(const Strings& names) {
    try {
      return host.select_sandbox(config, names, env)->name();
    } catch (const Error& error) {
      return error.what();
    }
  }

  std::string only_problem() { return host.list(config, env).at(0).about.problem; }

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
