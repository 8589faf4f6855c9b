#pragma once

#include <memory>

#include "plugin_host/instance.h"
#include "plugin_tool/candidate.h"
#include "plugin_tool/check.h"

// Checks that call into a plugin. Each has a process of its own, which the plugin may crash.
namespace odh::plugin_tool {

/// A plugin in this process.
struct Loaded {
  const odh_plugin& descriptor;
  std::string settings, subject;

  std::shared_ptr<const plugin_host::Instance> create() const;
};

/// Thrown by a check of something optional that the plugin does not have. It leaves no finding.
struct NotOffered {};

struct IsolatedCheck {
  std::string name, promise;
  void (*run)(const Loaded& plugin);  ///< Throws if the promise is broken.
};
using IsolatedChecks = std::vector<IsolatedCheck>;

IsolatedChecks descriptor_checks();
IsolatedChecks approval_checks();

void run_isolated(const IsolatedChecks& checks, const Candidate& plugin, Findings& findings);

/// The child's side, which is the hidden command `check NAME`.
void run_check_here(const std::string& name);

}  // namespace odh::plugin_tool
