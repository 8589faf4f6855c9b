#pragma once

#include <atomic>
#include <thread>

#include "base/spawn.h"
#include "plugin_tool/isolated.h"
#include "runtimes/runtime.h"

namespace odh::plugin_tool {

/// A runtime under test, called as the server calls it. The checks share one workload, though each
/// has a process of its own.
struct RuntimeTrial {
  explicit RuntimeTrial(const Loaded& plugin);

  /// One that prints "ready" and waits. For a plugin that runs services, it has two.
  runtimes::Workload workload(const std::string& called) const;
  /// A bind, or for a remote runtime a copy.
  runtimes::Mount mount_of(const std::string& source, const std::string& target) const;
  /// Runs a shell script in the shared workload.
  Captured run(const std::string& script, const std::string& input = "") const;
  Captured run(const std::string& in, runtimes::Runtime::Exec exec,
               const std::string& input = "") const;

  std::shared_ptr<const plugin_host::Instance> instance;
  runtimes::RuntimePtr runtime;
  std::string image;
  std::string name, other_name;  ///< Of the shared workload, and of one that a check makes itself.
  std::string folder;            ///< For files to mount.
  bool companion = false, services = false, builds = false;
  bool remote = false;  ///< It has `locate`.
};

/// Whether a process of this machine has `text` on its command line.
bool is_on_a_command_line(const std::string& text);

/// Looks for a secret on command lines for as long as it lives.
class Onlooker {
 public:
  explicit Onlooker(std::string secret);
  void expect_unseen() const;

 private:
  std::atomic<bool> seen_ = false;
  std::jthread thread_;
};

void expect_same(const std::string& what, const std::string& got, const std::string& wanted);
void expect_soon(const std::function<bool()>& holds, const std::string& otherwise);
bool fails(const std::function<void()>& body);

IsolatedChecks image_checks();
IsolatedChecks workload_checks();
IsolatedChecks refusal_checks();

}  // namespace odh::plugin_tool
