#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/locations.h"
#include "base/text.h"

namespace odh::plugin_host {

/// What loading a plugin showed.
struct Inspection {
  std::string name, version, description;
  Strings interfaces;         ///< The ids that this odh knows and the plugin offers.
  std::int32_t priority = 0;  ///< As a sandbox backend.
  std::string problem, fix;   ///< Empty if the plugin is sound.
  struct {
    std::int32_t priority = 0;
    bool companion = false;
    Strings variables;
  } runtime;

  bool offers(std::string_view interface) const;
  Json to_json() const;
  static Inspection from_json(const Json& json);
};

/// Loads a plugin into this process and checks its tables. A faulty one can crash or hang it.
Inspection inspect_here(std::string_view bytes);

/// Runs `inspect_here` in a child, for five seconds at most. Throws if that cannot be started.
Inspection inspect_in_child(std::string_view bytes, const Install& install);

std::string inspector_program(const Install& install);

}  // namespace odh::plugin_host
