#pragma once

#include <odh/plugin.h>

#include <string>
#include <string_view>

#include "plugin_host/services.h"

namespace odh::plugin_host {

/// One configured copy of a loaded plugin. It may outlive the Host that made it.
class Instance {
 public:
  /// `settings` is a JSON object. Throws Problem if the plugin refuses them.
  Instance(const odh_plugin& plugin, const std::string& settings, const Install& install,
           const ProgramSearch& search);
  Instance(const Instance&) = delete;
  ~Instance();

  const std::string& name() const { return name_; }
  /// The first argument of every function in the plugin's tables.
  odh_instance* handle() const { return handle_; }
  /// The table of an interface that the plugin was selected for.
  template <class Table>
  const Table& table(std::string_view id) const {
    return *static_cast<const Table*>(plugin_.query({id.data(), id.size()}));
  }

 private:
  const odh_plugin& plugin_;
  std::string name_;
  Services services_;
  odh_instance* handle_ = nullptr;
};

}  // namespace odh::plugin_host
