#pragma once

#include <odh/services.h>

#include <string>

#include "base/locations.h"

namespace odh::plugin_host {

/// The host's side of the ABI, for one instance of a plugin.
class Services {
 public:
  /// `search_path` is a PATH value; only its absolute folders are searched.
  Services(const Install& install, std::string search_path);
  Services(const Services&) = delete;

  const odh_host* table() const { return &host_; }

 private:
  static const void* query(const odh_host* host, odh_str id) noexcept;
  static int32_t find(const odh_host* host, odh_str name, const odh_sink* path,
                      const odh_sink* error) noexcept;

  std::string search_path_, libexec_dir_, share_dir_;
  odh_host host_;
  odh_locations locations_;
};

}  // namespace odh::plugin_host
