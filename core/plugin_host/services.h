#pragma once

#include <odh/services.h>

#include <string>

#include "base/locations.h"

namespace odh::plugin_host {

/// Where a plugin's programs are found.
struct ProgramSearch {
  std::string path;  ///< A PATH value; only its absolute folders are searched.
  /// The program that is named like the plugin has a variable, such as MY_TOOL_PATH for my-tool.
  std::string own_name, own_variable, own_path;
  std::string exposed_in;  ///< The distrusted folder that `own_path` leads through, if any.

  static ProgramSearch for_plugin(const std::string& name, const Environment& env);
};

/// The host's side of the ABI, for one instance of a plugin.
class Services {
 public:
  Services(const Install& install, ProgramSearch search);
  Services(const Services&) = delete;

  const odh_host* table() const { return &host_; }

 private:
  static const void* query(const odh_host* host, odh_str id) noexcept;
  static int32_t find(const odh_host* host, odh_str name, const odh_sink* path,
                      const odh_sink* error) noexcept;

  ProgramSearch search_;
  std::string libexec_dir_, share_dir_;
  odh_host host_;
  odh_locations locations_;
};

}  // namespace odh::plugin_host
