#include "plugin_host/instance.h"

#include <map>
#include <mutex>
#include <odh/types.hpp>

#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

/// The ABI promises that a plugin's create and destroy never overlap. One that hangs in either
/// holds up no other plugin, and may outlive `main`.
std::mutex& lifetimes_of(const odh_plugin& plugin) {
  static std::mutex mutex;
  static auto& all = *new std::map<const odh_plugin*, std::mutex>;
  const std::lock_guard lock(mutex);
  return all[&plugin];
}

}  // namespace

Instance::Instance(const odh_plugin& plugin, const std::string& settings, const Install& install,
                   const ProgramSearch& search)
    : plugin_(plugin), name_(sdk::view(plugin.name)), services_(install, search) {
  const std::lock_guard lock(lifetimes_of(plugin_));
  sdk::Collector<std::string> error;
  if (plugin.create(services_.table(), sdk::borrow(settings), &handle_, error.sink()) != ODH_OK) {
    throw Problem("it did not start: " + error.take(), "Check plugin." + name_ + " in the config.");
  }
}

Instance::~Instance() {
  const std::lock_guard lock(lifetimes_of(plugin_));
  plugin_.destroy(handle_);
}

}  // namespace odh::plugin_host
