#include "plugin_host/instance.h"

#include <mutex>
#include <odh/types.hpp>

#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

/// The ABI promises that create and destroy never overlap.
std::mutex lifetimes;

}  // namespace

Instance::Instance(const odh_plugin& plugin, const std::string& settings, const Install& install,
                   const ProgramSearch& search)
    : plugin_(plugin), name_(sdk::view(plugin.name)), services_(install, search) {
  const std::lock_guard lock(lifetimes);
  sdk::Collector<std::string> error;
  if (plugin.create(services_.table(), sdk::borrow(settings), &handle_, error.sink()) != ODH_OK) {
    throw Problem("it did not start: " + error.take(), "Check plugin." + name_ + " in the config.");
  }
}

Instance::~Instance() {
  const std::lock_guard lock(lifetimes);
  plugin_.destroy(handle_);
}

}  // namespace odh::plugin_host
